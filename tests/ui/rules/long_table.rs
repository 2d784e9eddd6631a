use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
#[layout(no_padding)]
struct Long(
    u32, u32, u32, u32, u32, u32, u32, u32, u32, u32, u32, u32, u32, u32, u32, u32,
    u8, u32,
    u32, u32, u32, u32, u32, u32, u32, u32, u32, u32, u32, u32, u32, u32, u32, u32,
);

#[derive(LayoutReport)]
#[layout(max_size = 8)]
enum Many { A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z(u64) }

fn main() {}
