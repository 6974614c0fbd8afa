#include "enose_row.h"

#include "enose_integer.h"

#if ENOSE_WITH_ROW

void enose_row_step(const int16_t *columns, enose_heads_t *heads)
{
    const uint16_t count = enose_row_settings_columns_of(enose_model + ENOSE_PLACE_OF_ROW);

    enose_heads_start(heads);
    for (uint16_t k = 0; k < count; k++) {
        enose_heads_take_plain(heads, enose_saturate(columns[k]));
    }
}

#endif
