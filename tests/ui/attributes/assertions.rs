use layout_report::assert_layout;

fn blocking() {}
async fn serve(_port: u16) {}

assert_layout!(u8);
assert_layout!(async serve, size = 1);
assert_layout!(u8, max_siz = 1, no_padding, size = 1, size = 1);
assert_layout!(async serve(_, _), max_size = 8);
assert_layout!(async blocking(), max_size = 8);
assert_layout!(str, align = 1);

fn main() {}
