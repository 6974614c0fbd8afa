/* The window of a table: each row holds all the columns, ready-made. */
#ifndef ENOSE_ROW_H
#define ENOSE_ROW_H

#include "enose_heads.h"

/* Opens, and hands the heads all the columns of their one stage. */
ENOSE_API void enose_row_step(const int16_t *columns, enose_heads_t *heads);

#endif
