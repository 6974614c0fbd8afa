/* What the heads make of a window. */
#ifndef ENOSE_ANSWER_H
#define ENOSE_ANSWER_H

#include "enose_integer.h"
#include "enose_model.h"

/* The top of a range that is open at that end. */
#define ENOSE_ENDLESS ENOSE_LARGEST

/* In steps of 10^-ENOSE_DECIMALS ppm, with a 90 % range. */
typedef struct {
    int32_t value, low, high;
} enose_range_t;

/* With ENOSE_TRACES it also says how it came about, as the serial protocol does and a library does not. */
typedef struct {
    uint16_t right, total; /* `best` is right with a probability from right/(total+1) to (right+1)/(total+1) */
    uint8_t best;          /* the likeliest class */
    uint8_t known;         /* 0: the response is unlike `best`, so the answer is "unknown" */
    uint8_t category;      /* of the Venn table */
    uint8_t slow;          /* readings found the gas, with no onset; the scores are those of their trees */
    uint8_t stale;         /* it promises nothing: its counts are 0 of 0, and its ranges are open */
    uint8_t vague;         /* private: too far from what was counted for any counts to hold */
    uint8_t gases;         /* how many of `amounts` there are */
#if ENOSE_WITH_AMOUNTS
    uint8_t gas[ENOSE_GASES]; /* of each of those, as the class that is named after it */
#endif
#if ENOSE_TRACES
    uint8_t outputs; /* how many of `scores` there are */
    int32_t onset;   /* its row */
#endif
#if ENOSE_WITH_AMOUNTS
    enose_range_t amounts[ENOSE_GASES];
#endif
#if ENOSE_TRACES
    int32_t scores[ENOSE_SCORES]; /* XGBoost's margins times 2^ENOSE_SCORE_SHIFT */
#endif
} enose_answer_t;

#endif
