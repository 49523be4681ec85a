//! Compiled shaders, cached by their code.

use arrlang_core::budget::{Result, fault};
use foldhash::HashMap;

use super::{Device, Launch, ROOM_TO_COMPILE, ensure_room};
use crate::wgsl;

/// A script can write any number of formulas, so the cache starts afresh at this size.
const MOST_CACHED: usize = 1024;

#[derive(Clone)]
pub(super) struct Pipeline {
    pub raw: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

pub(super) type Pipelines = HashMap<String, Pipeline>;

impl Device {
    pub(super) fn pipeline(&self, launch: &Launch) -> Result<Pipeline> {
        let mut pipelines = self.pipelines.borrow_mut();
        if let Some(pipeline) = pipelines.get(&launch.code) {
            return Ok(pipeline.clone());
        }
        ensure_room(ROOM_TO_COMPILE)?;
        let module = self.module(&launch.code)?;
        let compile = || self.guarded(wgpu::ErrorFilter::Validation, || self.compile(launch, &module));
        let pipeline = (self.guarded(wgpu::ErrorFilter::Internal, compile).flatten())
            .map_err(|error| fault!(Runtime, "the GPU cannot compile this work: {error}"))?;
        if pipelines.len() == MOST_CACHED {
            pipelines.clear();
        }
        pipelines.insert(launch.code.clone(), pipeline.clone());
        Ok(pipeline)
    }

    fn module(&self, code: &str) -> Result<wgpu::ShaderModule> {
        let source = wgpu::ShaderSource::Wgsl(wgsl::linked(code).into());
        let scope = self.raw.push_error_scope(wgpu::ErrorFilter::Validation);
        let module = self.raw.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        if pollster::block_on(scope.pop()).is_none() {
            return Ok(module);
        }
        // The error itself does not say what is wrong.
        let messages = pollster::block_on(module.get_compilation_info()).messages;
        let cause = messages.first().map_or("", |first| &first.message);
        Err(fault!(Runtime, "the GPU cannot compile this work: {cause}"))
    }

    fn compile(&self, launch: &Launch, module: &wgpu::ShaderModule) -> Pipeline {
        let storage = launch.bindings.iter().map(|own| wgpu::BufferBindingType::Storage { read_only: !own.is_written });
        let entry = |(ty, binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        };
        let entries: Vec<_> =
            [wgpu::BufferBindingType::Uniform].into_iter().chain(storage).zip(0..).map(entry).collect();
        let layout =
            self.raw.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let groups = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
        let raw = self.raw.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&self.raw.create_pipeline_layout(&groups)),
            module,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Pipeline { raw, layout }
    }
}
