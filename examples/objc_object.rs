//! One Objective-C object, from its declaration to the bytes in its heap block.
//!
//! ```objc
//! @interface Person : NSObject
//! @property BOOL adult;
//! @property double height;
//! @property char grade;
//! @property int age;
//! @end
//! ```

use layout_report::{Allocator, LayoutReport, dump};

/// The isa and the properties, as declared.
#[derive(LayoutReport)]
#[repr(C)]
struct Declared {
    isa: *const u8,
    adult: bool,
    height: f64,
    grade: u8,
    age: i32,
}

/// The object as it is in memory. In any other order, this would not build.
#[derive(LayoutReport)]
#[repr(C)]
#[reorder(objc, deny)]
#[layout(dump)]
struct Person {
    isa: *const u8,
    adult: bool,
    grade: u8,
    age: i32,
    height: f64,
}

fn main() {
    println!("As a C struct:\n\n{}\n", Declared::LAYOUT);

    let object = Declared::LAYOUT.objc("isa");
    println!("Clang sorts the properties, smallest first:\n");
    for field in object.placement().fields() {
        println!("  {:>2}  {}", field.offset(), field.name());
    }
    println!("\nclass_getInstanceSize: {}", object.instance_size());
    if let Some(block) = object.heap_block(Allocator::Apple) {
        println!("malloc_size: {}, of which {} are slack", block.size(), block.slack());
    }

    let isa = std::ptr::without_provenance(0x8130);
    let person = Person { isa, adult: true, grade: b'A', age: 18, height: 180.0 };
    println!("\n{}", dump(&person));
}
