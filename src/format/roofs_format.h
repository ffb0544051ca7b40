/* The version in a roofline.csv of ours, for its writer and its readers. Other programs' have none.
 */
#ifndef WP_FORMAT_ROOFS_FORMAT_H
#define WP_FORMAT_ROOFS_FORMAT_H

#define WP_ROOFS_FORMAT_COLUMN "waveprof_format"

enum { WP_ROOFS_FORMAT = 1 };

#endif
