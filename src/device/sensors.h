/* What the amdgpu driver reports of a package without any counter: load, power, temperatures,
 * clocks and memory. */
#ifndef WP_DEVICE_SENSORS_H
#define WP_DEVICE_SENSORS_H

#include "device/topology.h"

/* In percent, watts, degrees Celsius, MHz and bytes. */
typedef enum {
    WP_SENSOR_BUSY,
    WP_SENSOR_MEMORY_BUSY,
    WP_SENSOR_POWER,
    WP_SENSOR_POWER_CAP,
    WP_SENSOR_TEMPERATURE, /* at the edge, else at the hottest spot */
    WP_SENSOR_HOTSPOT_TEMPERATURE,
    WP_SENSOR_MEMORY_TEMPERATURE,
    WP_SENSOR_ENGINE_CLOCK,
    WP_SENSOR_MEMORY_CLOCK,
    WP_SENSOR_MEMORY_USED,
    WP_SENSOR_MEMORY_SIZE,
    WP_SENSORS
} wp_sensor;

/* "busy", "memory_busy" and so on. */
extern const char *const wp_sensor_names[WP_SENSORS];

typedef struct {
    const char *path; /* or NULL */
    double per_unit;  /* what the file says for one of our units; 0 for a list of clock levels */
} wp_sensor_file;

/* For each sensor a file, and another to try if the first does not answer. */
typedef struct {
    wp_sensor_file files[WP_SENSORS][2];
} wp_sensors;

/* The paths live in `arena`. */
wp_status wp_sensors_find(const wp_device *device, wp_arena *arena, wp_sensors *out, wp_error *err);

/* Missing if no file has an answer. It allocates nothing. */
double wp_sensors_read(const wp_sensors *sensors, wp_sensor sensor);

#endif
