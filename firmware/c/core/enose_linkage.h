/* How the core's functions are linked. A library compiles all its parts as one file, and makes them static: the
 * compiler then merges and specialises them as it would with link-time optimisation. */
#ifndef ENOSE_LINKAGE_H
#define ENOSE_LINKAGE_H

#ifndef ENOSE_API
#define ENOSE_API
#endif

#endif
