//! Two vendors' sets in one.

use ptx_instructions::ptx;

#[ptx]
pub enum Both {
    #[ptx(flatten)]
    Zed(zed::Zed),
    #[ptx(flatten)]
    Yak(yak::Yak),
}
