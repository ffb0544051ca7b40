# What a compute unit has to share among its waves. The figures follow LLVM's AMDGPU back end; the
# SGPR steps and the cap on workgroups have not been confirmed on hardware.
constants:
  simds_per_cu: 4
  lanes_per_wave: 64
  largest_workgroup: 1024
  wave_slots_per_simd: { gfx908: 10, default: 8 }
  workgroups_per_cu: 16 # for workgroups of more than one wave

  # Per lane. gfx908 has a second file of this size for AGPRs; later GPUs share one.
  vector_registers: { gfx908: 256, default: 512 }
  agprs_share_registers: { gfx908: 0, default: 1 }
  vector_registers_per_kind: 256
  vector_register_granule: { gfx908: 4, default: 8 }
  agpr_alignment: 4

  # A profile records SGPRs in whole granules, which divide the file. A compiler reports the exact
  # count, which goes by these steps.
  scalar_registers: 800
  scalar_register_granule: 16
  sgprs_for_10_waves: 80
  sgprs_for_9_waves: 88
  sgprs_for_8_waves: 100
  waves_with_most_sgprs: 7

  lds_bytes_per_cu: { gfx950: 163840, default: 65536 }
  lds_granule_bytes: { gfx950: 1280, default: 512 }

  # rocprofiler-sdk 1.0 decodes gfx950 code objects with gfx908's granule, and so records half of
  # the vector registers and no AGPRs. The release that mends this is an estimate.
  halved_registers_before_rocm: { gfx950: 7.2, default: 0 }
