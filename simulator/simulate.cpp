#include "model/work/work.h"
