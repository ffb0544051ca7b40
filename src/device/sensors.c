/* The files and their units are those of amdgpu_pm.c in Linux. */
#include "device/sensors.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/number.h"
#include "device/sysfs.h"

enum { TEMPERATURE_INPUTS = 3, LONGEST_FILE = 1024 };

const char *const wp_sensor_names[WP_SENSORS] = {
    "busy",
    "memory_busy",
    "power",
    "power_cap",
    "temperature",
    "hotspot_temperature",
    "memory_temperature",
    "engine_clock",
    "memory_clock",
    "memory_used",
    "memory_size",
};

static wp_sensor_file temperature(wp_sysfs *sysfs, const char *hwmon, const char *wanted)
{
    for (int i = 1; i <= TEMPERATURE_INPUTS; i++) {
        char name[32];
        snprintf(name, sizeof name, "temp%d_label", i);
        const char *label = wp_sysfs_text(sysfs, hwmon, name);
        snprintf(name, sizeof name, "temp%d_input", i);
        if (label && strcmp(label, wanted) == 0)
            return (wp_sensor_file){ wp_sysfs_path(sysfs, hwmon, name), 1e3 };
    }
    return (wp_sensor_file){ 0 };
}

static wp_sensor_file file(wp_sysfs *sysfs, const char *folder, const char *name, double per_unit)
{
    return (wp_sensor_file){ wp_sysfs_path(sysfs, folder, name), per_unit };
}

wp_status wp_sensors_find(const wp_device *device, wp_arena *arena, wp_sensors *out, wp_error *err)
{
    wp_sysfs reader = { .arena = arena }, *s = &reader;
    const char **monitors, *drm = device->drm_folder;
    const char *hwmon = wp_sysfs_list(s, drm, "hwmon", &monitors) ? monitors[0] : NULL;
    *out = (wp_sensors){ {
        [WP_SENSOR_BUSY] = { file(s, drm, "gpu_busy_percent", 1) },
        [WP_SENSOR_MEMORY_BUSY] = { file(s, drm, "mem_busy_percent", 1) },
        [WP_SENSOR_POWER] = { file(s, hwmon, "power1_average", 1e6),
                              file(s, hwmon, "power1_input", 1e6) },
        [WP_SENSOR_POWER_CAP] = { file(s, hwmon, "power1_cap", 1e6) },
        [WP_SENSOR_TEMPERATURE] = { temperature(s, hwmon, "edge"),
                                    temperature(s, hwmon, "junction") },
        [WP_SENSOR_HOTSPOT_TEMPERATURE] = { temperature(s, hwmon, "junction") },
        [WP_SENSOR_MEMORY_TEMPERATURE] = { temperature(s, hwmon, "mem") },
        [WP_SENSOR_ENGINE_CLOCK] = { file(s, hwmon, "freq1_input", 1e6),
                                     file(s, drm, "pp_dpm_sclk", 0) },
        [WP_SENSOR_MEMORY_CLOCK] = { file(s, hwmon, "freq2_input", 1e6),
                                     file(s, drm, "pp_dpm_mclk", 0) },
        [WP_SENSOR_MEMORY_USED] = { file(s, drm, "mem_info_vram_used", 1) },
        [WP_SENSOR_MEMORY_SIZE] = { file(s, drm, "mem_info_vram_total", 1) },
    } };
    return reader.exhausted ? wp_fail_memory(err) : WP_OK;
}

/* Of lines like "1: 1700Mhz *", the one with the star. */
static double current_level(char *text)
{
    char *star = strchr(text, '*');
    if (!star)
        return NAN;
    *star = '\0';
    const char *colon = strrchr(text, ':'),
               *digits = colon ? colon + 1 + strspn(colon + 1, " ") : "";
    double mhz;
    return wp_number_parse(digits, strspn(digits, "0123456789"), &mhz) ? mhz : NAN;
}

static double read_file(wp_sensor_file source)
{
    int fd = source.path ? open(source.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (fd < 0)
        return NAN;
    char text[LONGEST_FILE];
    ssize_t length = TEMP_FAILURE_RETRY(read(fd, text, sizeof text - 1));
    close(fd);
    text[length > 0 ? length : 0] = '\0';
    if (source.per_unit == 0)
        return current_level(text);
    double value;
    return wp_number_parse(text, strcspn(text, " \r\n"), &value) ? value / source.per_unit : NAN;
}

double wp_sensors_read(const wp_sensors *sensors, wp_sensor sensor)
{
    double value = read_file(sensors->files[sensor][0]);
    return isnan(value) ? read_file(sensors->files[sensor][1]) : value;
}
