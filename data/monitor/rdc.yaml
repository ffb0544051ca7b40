# The fields of AMD's ROCm Data Center tool, by id. `name` follows RDC_FI_, and `label`, if it is
# not the name less PROF_, is what RDC's exporter calls it. `scale` turns our unit into RDC's, whose
# counts are for a window of 10 ms; `every_xcd` marks those that it adds up over the XCDs. Its
# exporter gives the GPU's clock and temperature in MHz and degrees, but leaves those of the memory
# in Hz and thousandths.

rdc_fields:
  100: { name: GPU_CLOCK, field: gpu.clock }
  101: { name: MEM_CLOCK, field: memory.clock, scale: 1e6 }
  200: { name: MEMORY_TEMP, field: memory.temperature, scale: 1000 }
  201: { name: GPU_TEMP, field: gpu.temperature }
  300: { name: POWER_USAGE, field: gpu.power }
  500: { name: GPU_UTIL, field: gpu.busy }
  501: { name: GPU_MEMORY_USAGE, field: memory.used, scale: 1e-6 }
  502: { name: GPU_MEMORY_TOTAL, field: memory.size, scale: 1e-6 }
  505: { name: GPU_MEMORY_ACTIVITY, label: GPU_MEM_UTIL, field: memory.busy }

  800: { name: PROF_OCCUPANCY_PERCENT, field: wave.slot_utilization }
  801: { name: PROF_ACTIVE_CYCLES, field: gpu.active_cycles, scale: 0.01, every_xcd: true }
  802: { name: PROF_ACTIVE_WAVES, field: wave.count, scale: 0.01 }
  803: { name: PROF_ELAPSED_CYCLES, field: gpu.elapsed_cycles, scale: 0.01, every_xcd: true }
  804: { name: PROF_TENSOR_ACTIVE_PERCENT, label: TENSOR_PERCENT, field: mfma.utilization }
  805: { name: PROF_GPU_UTIL_PERCENT, field: gpu.utilization, scale: 0.01 }
  806: { name: PROF_EVAL_MEM_R_BW, label: MEM_R_BW, field: fabric.read_bandwidth, scale: 976562.5 }
  807: { name: PROF_EVAL_MEM_W_BW, label: MEM_W_BW, field: fabric.write_bandwidth, scale: 976562.5 }
  808: { name: PROF_EVAL_FLOPS_16, label: FLOPS_16, field: ops.rate_f16, scale: 1e9 }
  809: { name: PROF_EVAL_FLOPS_32, label: FLOPS_32, field: ops.rate_f32, scale: 1e9 }
  810: { name: PROF_EVAL_FLOPS_64, label: FLOPS_64, field: ops.rate_f64, scale: 1e9 }
  811: { name: PROF_VALU_PIPE_ISSUE_UTIL, label: VALU_UTILIZATION, field: valu.utilization }
  812: { name: PROF_SM_ACTIVE, label: VALUBusy, field: valu.utilization }
  813: { name: PROF_OCC_PER_ACTIVE_CU, label: OCC_CU, field: wave.per_busy_cu }
  814: { name: PROF_OCC_ELAPSED, label: OCC_CU_ELAPSED, field: wave.per_cu }
  815: { name: PROF_EVAL_FLOPS_16_PERCENT, label: FLOPS_16_PERCENT, field: ops.peak_share_f16 }
  816: { name: PROF_EVAL_FLOPS_32_PERCENT, label: FLOPS_32_PERCENT, field: ops.peak_share_f32 }
  817: { name: PROF_EVAL_FLOPS_64_PERCENT, label: FLOPS_64_PERCENT, field: ops.peak_share_f64 }
  853: { name: PROF_SIMD_UTILIZATION, field: cu.elapsed_utilization, scale: 0.01 }
  854: { name: PROF_KFD_ID, label: PROF_KFD_ID, field: gpu.kfd_id }

  # Counters, each of which has its own name after PROF_.
  818: { field: CPC_CPC_STAT_BUSY, scale: 0.01 }
  819: { field: CPC_CPC_STAT_IDLE, scale: 0.01 }
  820: { field: CPC_CPC_STAT_STALL, scale: 0.01 }
  821: { field: CPC_CPC_TCIU_BUSY, scale: 0.01 }
  822: { field: CPC_CPC_TCIU_IDLE, scale: 0.01 }
  823: { field: CPC_CPC_UTCL2IU_BUSY, scale: 0.01 }
  824: { field: CPC_CPC_UTCL2IU_IDLE, scale: 0.01 }
  825: { field: CPC_CPC_UTCL2IU_STALL, scale: 0.01 }
  826: { field: CPC_ME1_BUSY_FOR_PACKET_DECODE, scale: 0.01 }
  827: { field: CPC_ME1_DC0_SPI_BUSY, scale: 0.01 }
  828: { field: CPC_UTCL1_STALL_ON_TRANSLATION, scale: 0.01 }
  829: { field: CPC_ALWAYS_COUNT, scale: 0.01 }
  830: { field: CPC_ADC_VALID_CHUNK_NOT_AVAIL, scale: 0.01 }
  831: { field: CPC_ADC_DISPATCH_ALLOC_DONE, scale: 0.01 }
  832: { field: CPC_ADC_VALID_CHUNK_END, scale: 0.01 }
  833: { field: CPC_SYNC_FIFO_FULL_LEVEL, scale: 0.01 }
  834: { field: CPC_SYNC_FIFO_FULL, scale: 0.01 }
  835: { field: CPC_GD_BUSY, scale: 0.01 }
  836: { field: CPC_TG_SEND, scale: 0.01 }
  837: { field: CPC_WALK_NEXT_CHUNK, scale: 0.01 }
  838: { field: CPC_STALLED_BY_SE0_SPI, scale: 0.01 }
  839: { field: CPC_STALLED_BY_SE1_SPI, scale: 0.01 }
  840: { field: CPC_STALLED_BY_SE2_SPI, scale: 0.01 }
  841: { field: CPC_STALLED_BY_SE3_SPI, scale: 0.01 }
  842: { field: CPC_LTE_ALL, scale: 0.01 }
  843: { field: CPC_SYNC_WRREQ_FIFO_BUSY, scale: 0.01 }
  844: { field: CPC_CANE_BUSY, scale: 0.01 }
  845: { field: CPC_CANE_STALL, scale: 0.01 }
  846: { field: CPF_CMP_UTCL1_STALL_ON_TRANSLATION, scale: 0.01 }
  847: { field: CPF_CPF_STAT_BUSY, scale: 0.01 }
  848: { field: CPF_CPF_STAT_IDLE, scale: 0.01 }
  849: { field: CPF_CPF_STAT_STALL, scale: 0.01 }
  850: { field: CPF_CPF_TCIU_BUSY, scale: 0.01 }
  851: { field: CPF_CPF_TCIU_IDLE, scale: 0.01 }
  852: { field: CPF_CPF_TCIU_STALL, scale: 0.01 }
