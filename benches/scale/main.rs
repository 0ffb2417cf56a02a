//! How time and memory grow with the input. `cargo bench --bench scale -- shapes` runs only the shapes, and
//! likewise for `passes`.

mod passes;
mod shapes;
mod size;

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    match &arguments[..] {
        [] => {
            size::run_all();
            shapes::run_all();
            passes::run_all();
        }
        [only] if only == "shapes" => shapes::run_all(),
        [only] if only == "passes" => passes::run_all(),
        [case, megabytes] => size::run(case, megabytes.parse().expect("a size in megabytes")),
        _ => panic!("give no arguments, `shapes`, `passes`, or a case and its size"),
    }
}
