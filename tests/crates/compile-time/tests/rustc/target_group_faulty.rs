use ptx_instructions::ptx;

macro_rules! none {
    () => {
        ""
    };
}

#[ptx("acme.op d;  since none!();")]
struct Op;

macro_rules! with_commas {
    () => {
        "sm_100f, sm_120f"
    };
}

#[ptx("acme.other d;  since with_commas!();")]
struct Other;

fn main() {}
