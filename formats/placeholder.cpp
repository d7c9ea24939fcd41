#include "model/tables/table.h"
