//! The Rust interface.

use ptx_instructions::{Code, Memory, Space, Type, parse};
use ptx_run::{
    Buffer, Device, Launch, Meanings, MemoryEvent, Observer, StepEvent, Swizzle, TensorMap,
};

use super::program;

mod compiled {
    ptx_quote::include_ptx!("../../../examples/saxpy.ptx");
}

#[test]
fn the_arguments_of_include_ptx_launch_a_kernel() {
    let mut device = Device::new();
    let module = parse(include_str!("../../../examples/saxpy.ptx")).unwrap();
    let kernel = device.load(module).unwrap().kernel(compiled::saxpy::NAME).unwrap();
    let [x, y] = [[1.0_f32, 2.0, 3.0], [10.0; 3]].map(|values| device.upload(&values).unwrap());
    let args = compiled::saxpy::Args { n: 3, a: 2.0, x: x.address(), y: y.address() };
    device.launch_packed(&kernel, Launch::new(1, 32), &args.to_bytes()).unwrap();
    assert_eq!(device.read::<f32>(y).unwrap(), [12.0, 14.0, 16.0]);
}

#[test]
fn wrong_calls_are_errors() {
    let text = program("", "st.u32 [own], t;").replace("buffer) {", "buffer) .maxntid 64 {");
    let mut device = Device::new();
    let kernel = device.load(parse(&text).unwrap()).unwrap().kernel("k").unwrap();
    let (buffer, one) = (device.allocate(4).unwrap(), Launch::new(1, 1));
    for launch in [
        Launch::new(0, 1),
        Launch::new(1, 65),
        Launch::new([1, 65536], 1),
        one.cluster(2),
        one.shared(1 << 20),
    ] {
        assert_eq!(
            device.launch(&kernel, launch, &[buffer.into()]).unwrap_err().kind(),
            Code::BadLaunch,
            "{launch:?}"
        );
    }
    for arguments in [vec![], vec![1_u32.into()], vec![1.0_f64.into()]] {
        assert!(
            device
                .launch(&kernel, one, &arguments)
                .unwrap_err()
                .help()
                .unwrap()
                .contains("0: .param .u64 buffer")
        );
    }
    assert!(
        Device::new()
            .launch(&kernel, one, &[buffer.into()])
            .unwrap_err()
            .message()
            .contains("another device")
    );
    assert!(
        device.write(buffer, &[0_u64]).is_err()
            && device.read::<u8>(Buffer::new(buffer.address(), 5)).is_err()
    );
    device.free(buffer).unwrap();
    assert!(device.free(buffer).is_err() && device.allocate(u64::MAX).is_err());
    assert_eq!(
        device.launch(&kernel, one, &[buffer.into()]).unwrap_err().kind(),
        Code::OutOfBounds
    );
    assert!(device.load(parse(&program("", "add.u32 x, t, t;")).unwrap()).is_err());
}

#[derive(Default)]
struct Counts {
    lanes: u32,
    stores: Vec<(u32, u64)>,
}

impl Observer for Counts {
    fn step(&mut self, event: &StepEvent) {
        self.lanes += event.lanes.count_ones();
    }

    fn memory(&mut self, event: &MemoryEvent) {
        if event.writes && event.memory == Memory::Space(Space::Global) {
            self.stores.push((event.thread.index[0], event.address));
        }
    }
}

#[test]
fn an_observer_sees_each_step_and_each_access() {
    let text = program(
        ".global .u32 cells[3] = {4, 5};",
        "cvta.global.u64 x, cells; setp.eq.u32 p, t, 33; @p st.u32 [x+8], t;",
    );
    let (mut device, mut counts) = (Device::new(), Counts::default());
    let loaded = device.load(parse(&text).unwrap()).unwrap();
    device
        .observe(&loaded.kernel("k").unwrap(), Launch::new(1, 40), &[0_u64.into()], &mut counts)
        .unwrap();
    let cells = loaded.variable("cells").unwrap();
    assert_eq!((counts.lanes, counts.stores), (8 * 40 + 1, vec![(33, cells.address() + 8)]));
    assert_eq!(device.read::<u32>(cells).unwrap(), [4, 5, 33]);
}

#[test]
fn a_tensor_copy_swizzles_and_fills_with_zeros() {
    let text = ".version 8.8 .target sm_90a .address_size 64 .shared .align 1024 .u32 tile[64]; .shared .u64 gate;
        .entry k(.param .align 64 .b8 map[128], .param .u64 out) { .reg .b64 x; .reg .pred p;
        mbarrier.init.shared.b64 [gate], 1; mbarrier.arrive.expect_tx.shared.b64 _, [gate], 256; cvta.param.u64 x, map;
        cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [x, {0, -1}], [gate];
        again: mbarrier.try_wait.parity.shared.b64 p, [gate], 0; @!p bra again;
        ld.param.u64 x, [out]; cp.async.bulk.global.shared::cta.bulk_group [x], [tile], 256; }";
    let mut device = Device::new();
    let kernel = device.load(parse(text).unwrap()).unwrap().kernel("k").unwrap();
    let (tensor, out) =
        (device.upload(&Vec::from_iter(1..=48_u32)).unwrap(), device.allocate(256).unwrap());
    let map = TensorMap::new(tensor, Type::U32, &[6, 6], &[8, 8])
        .unwrap()
        .strides(&[32])
        .swizzle(Swizzle::Bytes32);
    device.launch(&kernel, Launch::new(1, 1), &[map.into(), out.into()]).unwrap();
    let rows = device.read::<[u32; 8]>(out).unwrap();
    assert_eq!(
        [rows[0], rows[1], rows[4], rows[7]],
        [[0; 8], [1, 2, 3, 4, 5, 6, 0, 0], [29, 30, 0, 0, 25, 26, 27, 28], [0; 8]]
    );
}

#[test]
#[ignore = "needs the corpus"]
fn most_kernels_of_the_corpus_can_run() {
    let (meanings, mut all) = (Meanings::new(), Vec::new());
    for sample in support::corpus() {
        all.extend(meanings.unsupported(&parse(&sample.text).unwrap()));
    }
    let able = all.iter().filter(|obstacles| obstacles.is_empty()).count();
    println!("{able} of {} kernels hold nothing that cannot run", all.len());
    assert!(able >= 640, "{able} of {}", all.len());
}
