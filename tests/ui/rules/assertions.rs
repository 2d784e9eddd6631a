use layout_report::assert_layout;

async fn serve(_port: u16, _name: &str) {
    let buffer = [0u8; 4096];
    std::future::ready(()).await;
    std::hint::black_box(buffer);
}

assert_layout!(async serve(_, _), max_size = 1024);
assert_layout!(Result<u8, String>, size = 8, align = 4);

fn main() {}
