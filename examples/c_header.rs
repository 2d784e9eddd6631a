//! Mirrors of the types in `sensor.h`, with no bindings in between. To compare them with it:
//!
//! ```sh
//! cargo layout check -p layout-report --example c_header --header examples/sensor.h
//! ```

#![allow(dead_code)]

use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
enum SensorUnit {
    Celsius = 1,
    Pascal = 2,
}

/// Its name isn't the C type's, so an alias pairs them.
#[derive(LayoutReport)]
#[repr(C)]
#[doc(alias = "sensor_value_t")]
struct Measurement {
    value: f32,
    unit: SensorUnit,
}

#[derive(LayoutReport)]
#[repr(C)]
struct SensorReading {
    /// The storage of `valid` and `channel`.
    bits: u8,
    millis: u32,
    measured: Measurement,
}

fn main() {
    println!("{:#}", SensorReading::LAYOUT);
}
