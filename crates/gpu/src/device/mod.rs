//! One engine's connection to a GPU: what it can do, its memory, and the queue of its work.

mod memory;
mod pipeline;
mod queue;
mod transfer;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use arrlang_core::array::{Context, DType, Kind};
use arrlang_core::budget::{Result, ensure, fault};
use arrlang_core::platform::memory::system_has_room;
use wgpu::Features;

pub use self::memory::Memory;
use self::memory::Pool;
use self::pipeline::Pipelines;
pub use self::queue::{Binding, Launch};
use self::queue::{PARAMETER_BYTES, Queue};

const LARGEST_PAGE: u64 = 1 << 30;
/// A driver crashes if it meets a cap such as `ulimit -v` as it loads or compiles, so this much must be free.
const ROOM_TO_OPEN: usize = 768 << 20;
const ROOM_TO_COMPILE: usize = 128 << 20;

/// Lets tests make a capable adapter act as a modest one.
#[derive(Clone, Copy, Default)]
pub enum Profile {
    #[default]
    Full,
    /// No 64-bit numbers, eight bindings of 4 KB, and short dispatches.
    Modest,
}

pub struct Device {
    raw: wgpu::Device,
    raw_queue: wgpu::Queue,
    pub context: Rc<Context>,
    pub name: String,
    has_wide_integers: bool,
    has_doubles: bool,
    /// Memory is cut into pages of this many bytes, a power of two, each of which is one binding.
    pub page_bytes: usize,
    pub most_bindings: usize,
    /// Roughly how many operations one dispatch may take. A longer one would delay a stop, or be ended by the system.
    most_work: u64,
    /// Why nothing more can run. Queued work was lost with it, so this never clears.
    failure: Arc<OnceLock<String>>,
    parameters: wgpu::Buffer,
    queue: RefCell<Queue>,
    pipelines: RefCell<Pipelines>,
    pool: RefCell<Pool>,
    /// Where downloads land, while none is running.
    staging: Cell<Option<wgpu::Buffer>>,
    pub launches: Cell<u64>,
    pub uploaded: Cell<u64>,
    pub downloaded: Cell<u64>,
}

fn ensure_room(bytes: usize) -> Result<()> {
    ensure!(system_has_room(bytes), Memory, "the GPU's driver needs {} MiB of free address space", bytes >> 20);
    Ok(())
}

fn find_adapter() -> Result<wgpu::Adapter> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    pollster::block_on(instance.request_adapter(&options)).map_err(|_| {
        fault!(
            Runtime,
            "no GPU was found; install a Vulkan, Metal or DirectX 12 driver (on Debian, mesa-vulkan-drivers has one \
             that needs no card), and check WGPU_BACKEND if it is set"
        )
    })
}

impl Device {
    pub fn open(context: &Rc<Context>, profile: Profile) -> Result<Rc<Self>> {
        ensure_room(ROOM_TO_OPEN)?;
        let adapter = find_adapter()?;
        let about = adapter.get_info();
        let mut features = adapter.features() & (Features::SHADER_F64 | Features::SHADER_INT64);
        let limits = adapter.limits();
        let mut page_bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(LARGEST_PAGE);
        let mut most_bindings = limits.max_storage_buffers_per_shader_stage.min(limits.max_bindings_per_bind_group - 1);
        let mut most_work = if about.device_type == wgpu::DeviceType::Cpu { 1 << 28 } else { 1 << 34 };
        if let Profile::Modest = profile {
            (features, page_bytes, most_bindings, most_work) = (Features::empty(), 4096, 8, 1 << 13);
        }
        let request =
            wgpu::DeviceDescriptor { required_features: features, required_limits: limits, ..Default::default() };
        let (raw, raw_queue) = pollster::block_on(adapter.request_device(&request))
            .map_err(|error| fault!(Runtime, "the GPU {} cannot be opened: {error}", about.name))?;
        let failure = watch_for_failure(&raw);
        let parameters = raw.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: PARAMETER_BYTES as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let device = Rc::new(Self {
            raw,
            raw_queue,
            context: Rc::clone(context),
            name: about.name,
            has_wide_integers: features.contains(Features::SHADER_INT64),
            // The functions of doubles work on their bits.
            has_doubles: features.contains(Features::SHADER_F64 | Features::SHADER_INT64),
            page_bytes: 1 << page_bytes.ilog2(),
            most_bindings: most_bindings as usize,
            most_work,
            failure,
            parameters,
            queue: RefCell::default(),
            pipelines: RefCell::default(),
            pool: RefCell::default(),
            staging: Cell::new(None),
            launches: Cell::new(0),
            uploaded: Cell::new(0),
            downloaded: Cell::new(0),
        });
        let weak = Rc::downgrade(&device);
        context.placement.on_trim(move |most| weak.upgrade().iter().for_each(|device| device.trim_pool(most)));
        Ok(device)
    }

    /// Whether shaders can compute on such elements.
    pub fn has(&self, dtype: DType) -> bool {
        match (dtype.kind(), dtype.size()) {
            _ if !dtype.is_plain() => false,
            (Kind::Float, 8) => self.has_doubles,
            (Kind::Float, size) => size == 4,
            (Kind::Signed | Kind::Unsigned, 8) => self.has_wide_integers,
            (kind, _) => kind != Kind::Complex,
        }
    }

    /// The first cause stays.
    fn fail(&self, cause: &str) {
        self.failure.get_or_init(|| cause.to_owned());
    }

    fn check(&self) -> Result<()> {
        let lost = |cause| fault!(Runtime, "the GPU has failed, and the arrays on it are lost: {cause}");
        self.failure.get().map_or(Ok(()), |cause| Err(lost(cause)))
    }

    /// Runs a call that loses nothing if it fails, and gives its error of this kind instead of failing the device.
    fn guarded<T>(&self, filter: wgpu::ErrorFilter, call: impl FnOnce() -> T) -> std::result::Result<T, wgpu::Error> {
        let scope = self.raw.push_error_scope(filter);
        let result = call();
        pollster::block_on(scope.pop()).map_or(Ok(result), Err)
    }

    /// Ends the device, as a reset of its driver would. It is for tests.
    pub fn lose(&self) {
        self.raw.destroy();
    }
}

/// wgpu's own handler of errors panics.
fn watch_for_failure(device: &wgpu::Device) -> Arc<OnceLock<String>> {
    let failure = Arc::new(OnceLock::new());
    let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
    device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
        on_error.get_or_init(|| error.to_string());
    }));
    device.set_device_lost_callback(move |_, message| {
        on_loss.get_or_init(|| format!("the device was lost. {message}").trim_end().to_owned());
    });
    failure
}
