#include "simulator/simulate.h"
