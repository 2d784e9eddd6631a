/* The C side of c_header.rs. */
#include <stdint.h>

enum sensor_unit { SENSOR_CELSIUS = 1, SENSOR_PASCAL = 2 };

typedef struct {
    float value;
    enum sensor_unit unit;
} sensor_value_t;

struct sensor_reading {
    uint8_t valid : 1, channel : 4;
    uint32_t millis;
    sensor_value_t measured;
};
