/* The synthetic GPUs behind the stand-in SDK. They are those of the sysfs tree in STANDIN_SYSFS,
 * and their counters advance at fixed rates. */
#ifndef STANDIN_HARDWARE_H
#define STANDIN_HARDWARE_H

#include "catalog/counter.h"
#include "device/topology.h"

const wp_topology *hardware_topology(void);
const wp_arch *hardware_arch(const wp_device *gpu);

/* Whether the counters fit one profile. `*fatal` is set if they pass the SDK's own check, which
 * forgets the register in front of an accumulator, and still do not fit. */
bool hardware_fits(const wp_counter *const *counters, size_t count, bool *fatal);

/* The records that a read gives for the counter. */
size_t hardware_instances(const wp_device *gpu, const wp_counter *counter);

/* Counts a nanosecond, over all instances. */
double hardware_rate(const wp_device *gpu, const wp_counter *counter);

/* Whether the file STANDIN_FAULT says `fault`, alone or followed by this KFD id. */
bool hardware_has_fault(const char *fault, unsigned kfd_id);

#endif
