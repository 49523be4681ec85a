//! The queue of work. Launches gather in a batch, which is submitted when it is full or something must be read.

use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use arrlang_core::budget::Result;

use super::Device;
use super::pipeline::Pipeline;

/// The room for the parameters of a whole batch.
pub(super) const PARAMETER_BYTES: usize = 256 << 10;
/// Every adapter can bind parameters that start at a multiple of this many words, and are at most so many.
const PARAMETER_ALIGNMENT: usize = 64;
const MOST_PARAMETERS: usize = 4096;
const MOST_GROUPS: u64 = 65_535;
const LAUNCHES_IN_A_BATCH: usize = 32;
/// A batch with this much work is submitted at once, so that the GPU does not idle.
const WORK_IN_A_BATCH: u64 = 1 << 22;
const MOST_BATCHES_IN_FLIGHT: usize = 16;
/// How often a wait looks at the engine's limits.
const PATIENCE: Duration = Duration::from_millis(20);

pub struct Binding {
    pub page: wgpu::Buffer,
    pub is_written: bool,
}

pub struct Launch {
    /// It says all that a pipeline depends on, the bindings too.
    pub code: String,
    pub bindings: Vec<Binding>,
    /// A multiple of four words. A dispatch puts the number of its first group at [`Self::FIRST_GROUP`].
    pub parameters: Vec<u32>,
    pub groups: u64,
    pub work_of_a_group: u64,
}

impl Launch {
    pub const FIRST_GROUP: usize = 1;

    pub fn fits(&self, device: &Device) -> bool {
        self.bindings.len() <= device.most_bindings && self.parameters.len() <= MOST_PARAMETERS
    }
}

#[derive(Default)]
struct Batch {
    encoder: Option<wgpu::CommandEncoder>,
    parameters: Vec<u32>,
    launches: usize,
    work: u64,
}

#[derive(Default)]
pub(super) struct Queue {
    batch: Batch,
    /// The batches that may still be running, oldest first, with their work.
    in_flight: VecDeque<(wgpu::SubmissionIndex, u64)>,
}

impl Device {
    /// Queues a launch that [fits](Launch::fits), in as many dispatches as its size needs.
    pub fn launch(&self, mut launch: Launch) -> Result<()> {
        self.check()?;
        let pipeline = self.pipeline(&launch)?;
        let at_once = (self.most_work / launch.work_of_a_group.max(1)).clamp(1, MOST_GROUPS);
        for first in (0..launch.groups).step_by(at_once as usize) {
            self.context.budget.poll()?;
            launch.parameters[Launch::FIRST_GROUP] = first as u32;
            if self.dispatch(&pipeline, &launch, at_once.min(launch.groups - first)) {
                self.submit()?;
            }
        }
        self.launches.update(|count| count + 1);
        self.check()
    }

    /// Adds to the batch, and says whether that is now full.
    fn dispatch(&self, pipeline: &Pipeline, launch: &Launch, groups: u64) -> bool {
        let batch = &mut self.queue.borrow_mut().batch;
        let parameters = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.parameters,
            offset: size_of_val(&batch.parameters[..]) as u64,
            size: NonZeroU64::new(size_of_val(&launch.parameters[..]) as u64),
        });
        batch.parameters.extend_from_slice(&launch.parameters);
        batch.parameters.resize(batch.parameters.len().next_multiple_of(PARAMETER_ALIGNMENT), 0);
        let resources = [parameters].into_iter().chain(launch.bindings.iter().map(|own| own.page.as_entire_binding()));
        let entries: Vec<_> =
            resources.zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
        let group = wgpu::BindGroupDescriptor { label: None, layout: &pipeline.layout, entries: &entries };
        let mut pass = self.encoder_of(batch).begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline.raw);
        pass.set_bind_group(0, &self.raw.create_bind_group(&group), &[]);
        pass.dispatch_workgroups(groups as u32, 1, 1);
        drop(pass);
        batch.launches += 1;
        batch.work += groups * launch.work_of_a_group;
        batch.launches == LAUNCHES_IN_A_BATCH
            || batch.work >= WORK_IN_A_BATCH
            || 4 * (batch.parameters.len() + MOST_PARAMETERS) > PARAMETER_BYTES
    }

    fn encoder_of<'a>(&self, batch: &'a mut Batch) -> &'a mut wgpu::CommandEncoder {
        batch.encoder.get_or_insert_with(|| self.raw.create_command_encoder(&Default::default()))
    }

    /// Adds a copy or a clearing to the batch.
    pub(super) fn record(&self, command: impl FnOnce(&mut wgpu::CommandEncoder)) {
        command(self.encoder_of(&mut self.queue.borrow_mut().batch));
    }

    /// Submits the batch, if it has anything.
    pub(super) fn flush(&self) -> Result<()> {
        if self.queue.borrow().batch.encoder.is_some() { self.submit() } else { Ok(()) }
    }

    /// Submits the batch after any staged uploads. It waits only if the GPU is far behind, which bounds what is still
    /// to run when a script is stopped.
    pub(super) fn submit(&self) -> Result<()> {
        let mut queue = self.queue.borrow_mut();
        let Batch { encoder, parameters, work, .. } = std::mem::take(&mut queue.batch);
        if !parameters.is_empty() {
            self.raw_queue.write_buffer(&self.parameters, 0, bytemuck::cast_slice(&parameters));
        }
        match self.raw_queue.submit(encoder.map(wgpu::CommandEncoder::finish)) {
            Some(index) => queue.in_flight.push_back((index, work)),
            // A lost device refuses work before it reports the loss.
            None => self.fail("the device refuses work"),
        }
        drop(queue);
        self.wait_while(|in_flight| {
            let work_ahead: u64 = in_flight.iter().rev().skip(1).map(|batch| batch.1).sum();
            in_flight.len() > MOST_BATCHES_IN_FLIGHT || work_ahead > self.most_work
        })
    }

    /// Waits for all the work so far.
    pub(super) fn finish(&self) -> Result<()> {
        self.flush()?;
        self.wait_while(|in_flight| !in_flight.is_empty())
    }

    fn wait_while(&self, must_wait: impl Fn(&VecDeque<(wgpu::SubmissionIndex, u64)>) -> bool) -> Result<()> {
        self.check()?;
        while must_wait(&self.queue.borrow().in_flight) {
            let oldest = self.queue.borrow().in_flight.front().map(|batch| batch.0.clone());
            if self.poll(oldest)? {
                self.queue.borrow_mut().in_flight.pop_front();
            }
        }
        Ok(())
    }

    /// Waits a moment for a batch, or for the last one, and says whether it has run.
    pub(super) fn poll(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<bool> {
        let wait = wgpu::PollType::Wait { submission_index, timeout: Some(PATIENCE) };
        // wgpu panics if the device is lost during the wait.
        let has_run = match catch_unwind(AssertUnwindSafe(|| self.raw.poll(wait))) {
            Ok(Ok(_)) => true,
            Ok(Err(wgpu::PollError::Timeout)) => false,
            Ok(Err(_)) | Err(_) => {
                self.fail("the device stopped answering");
                false
            }
        };
        self.check()?;
        self.context.budget.poll().map(|()| has_run)
    }
}
