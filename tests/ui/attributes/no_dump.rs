use layout_report::LayoutReport;

#[derive(LayoutReport)]
struct Plain(u8);

fn show() {
    println!("{}", layout_report::dump(&Plain(1)));
}

fn main() {}
