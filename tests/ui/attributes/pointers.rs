use layout_report::LayoutReport;

#[derive(LayoutReport)]
struct Packet(u8);

struct Plain;

fn needs<T: LayoutReport>() {}

fn main() {
    needs::<Plain>();
    let _ = Plain::LAYOUT;
    let _ = <&Packet>::LAYOUT;
}
