# Counters of the sequencer, which issues instructions, and of its instruction and scalar caches (SQC).
# Event ids are those of rocprofiler-sdk 1.0.

counters:
  SQ:
    accumulated:
      SQC_DCACHE_INFLIGHT_LEVEL: true
      SQ_IFETCH_LEVEL: true
      SQ_INST_LEVEL_LDS: true
      SQ_INST_LEVEL_SMEM: true
      SQ_INST_LEVEL_VMEM: true
      SQ_LEVEL_WAVES: true
    supplied:
      SQC_DCACHE_INFLIGHT_LEVEL: gfx908..gfx950
      SQ_VMEM_TA_ADDR_FIFO_FULL: gfx90a gfx942
      SQ_VMEM_TA_CMD_FIFO_FULL: gfx90a gfx942
      SQ_VMEM_WR_TA_DATA_FIFO_FULL: gfx90a gfx942
    events:
      SQC_DCACHE_ATOMIC: { gfx908..gfx950: 298 }
      SQC_DCACHE_BUSY_CYCLES: { gfx940..gfx950: 289 }
      SQC_DCACHE_HITS: { gfx908..gfx950: 291 }
      # Doubtful before gfx940: the id is above aqlprofile's highest for those GPUs.
      SQC_DCACHE_INFLIGHT_LEVEL: { gfx908..gfx950: 337 }
      SQC_DCACHE_INPUT_VALID_READYB: { gfx908..gfx950: 260 }
      SQC_DCACHE_MISSES: { gfx908..gfx950: 292 }
      SQC_DCACHE_MISSES_DUPLICATE: { gfx908..gfx950: 293 }
      SQC_DCACHE_REQ: { gfx908..gfx950: 290 }
      SQC_DCACHE_REQ_READ_1: { gfx908..gfx950: 323 }
      SQC_DCACHE_REQ_READ_16: { gfx908..gfx950: 327 }
      SQC_DCACHE_REQ_READ_2: { gfx908..gfx950: 324 }
      SQC_DCACHE_REQ_READ_4: { gfx908..gfx950: 325 }
      SQC_DCACHE_REQ_READ_8: { gfx908..gfx950: 326 }
      SQC_ICACHE_BUSY_CYCLES: { gfx940..gfx950: 269 }
      SQC_ICACHE_HITS: { gfx908..gfx950: 271 }
      SQC_ICACHE_INPUT_VALID_READYB: { gfx940..gfx950: 257 }
      SQC_ICACHE_MISSES: { gfx908..gfx950: 272 }
      SQC_ICACHE_MISSES_DUPLICATE: { gfx908..gfx950: 273 }
      SQC_ICACHE_REQ: { gfx908..gfx950: 270 }
      SQC_TC_DATA_ATOMIC_REQ: { gfx908..gfx950: 266 }
      SQC_TC_DATA_READ_REQ: { gfx908..gfx950: 264 }
      SQC_TC_DATA_WRITE_REQ: { gfx908..gfx950: 265 }
      SQC_TC_INST_REQ: { gfx908..gfx950: 263 }
      SQC_TC_REQ: { gfx908..gfx950: 262 }
      SQC_TC_STALL: { gfx908..gfx950: 267 }
      SQ_ACCUM_PREV: { gfx908..gfx950: 1 }
      SQ_ACCUM_PREV_HIRES: { gfx908: 158, gfx90a: 185, gfx94x: 184, gfx950: 200 }
      SQ_ACTIVE_INST_ANY: { gfx908: 69, gfx90a: 96, gfx94x: 101, gfx950: 117 }
      SQ_ACTIVE_INST_EXP_GDS: { gfx908: 74, gfx90a: 101, gfx94x: 106, gfx950: 122 }
      SQ_ACTIVE_INST_FLAT: { gfx908: 76, gfx90a: 103, gfx94x: 108, gfx950: 124 }
      SQ_ACTIVE_INST_LDS: { gfx908: 71, gfx90a: 98, gfx94x: 103, gfx950: 119 }
      SQ_ACTIVE_INST_MISC: { gfx908: 75, gfx90a: 102, gfx94x: 107, gfx950: 123 }
      SQ_ACTIVE_INST_SCA: { gfx908: 73, gfx90a: 100, gfx94x: 105, gfx950: 121 }
      SQ_ACTIVE_INST_VALU: { gfx908: 72, gfx90a: 99, gfx94x: 104, gfx950: 120 }
      SQ_ACTIVE_INST_VALU2: { gfx950: 74 }
      SQ_ACTIVE_INST_VMEM: { gfx908: 70, gfx90a: 97, gfx94x: 102, gfx950: 118 }
      SQ_BUSY_CU_CYCLES: { gfx908..gfx950: 13 }
      SQ_BUSY_CYCLES: { gfx908..gfx950: 3 }
      SQ_CYCLES: { gfx908..gfx950: 2 }
      SQ_EVENTS: { gfx950: 16 }
      SQ_IFETCH: { gfx908: 88, gfx90a: 115, gfx94x: 120, gfx950: 136 }
      SQ_IFETCH_LEVEL: { gfx908: 89, gfx90a: 116, gfx94x: 121, gfx950: 137 }
      SQ_INSTS: { gfx908..gfx950: 25 }
      SQ_INSTS_BRANCH: { gfx908: 39, gfx90a: 64, gfx94x: 69, gfx950: 71 }
      SQ_INSTS_EXP: { gfx950: 69 }
      SQ_INSTS_EXP_GDS: { gfx908: 38, gfx90a: 63, gfx94x: 68, gfx950: 70 }
      SQ_INSTS_FLAT: { gfx908: 33, gfx90a: 58, gfx94x: 62, gfx950: 64 }
      SQ_INSTS_FLAT_FLATSEG: { gfx950: 65 }
      SQ_INSTS_FLAT_LDS_ONLY: { gfx908: 34, gfx90a: 59 }
      SQ_INSTS_FLAT_NO_LDS: { gfx950: 66 }
      SQ_INSTS_GDS: { gfx908: 36, gfx90a: 61, gfx94x: 66, gfx950: 68 }
      SQ_INSTS_LDS: { gfx908: 35, gfx90a: 60, gfx94x: 65, gfx950: 67 }
      SQ_INSTS_LDS_ATOMIC: { gfx950: 77 }
      SQ_INSTS_LDS_ATOMIC_BANDWIDTH: { gfx950: 80 }
      SQ_INSTS_LDS_LOAD: { gfx950: 75 }
      SQ_INSTS_LDS_LOAD_BANDWIDTH: { gfx950: 78 }
      SQ_INSTS_LDS_STORE: { gfx950: 76 }
      SQ_INSTS_LDS_STORE_BANDWIDTH: { gfx950: 79 }
      SQ_INSTS_MFMA: { gfx908: 27, gfx90a: 52, gfx94x: 56, gfx950: 58 }
      SQ_INSTS_SALU: { gfx908: 31, gfx90a: 56, gfx94x: 60, gfx950: 62 }
      SQ_INSTS_SENDMSG: { gfx908: 40, gfx90a: 65, gfx94x: 70, gfx950: 72 }
      SQ_INSTS_SMEM: { gfx908: 32, gfx90a: 57, gfx94x: 61, gfx950: 63 }
      SQ_INSTS_SMEM_NORM: { gfx908: 161, gfx90a: 188, gfx94x: 187, gfx950: 203 }
      SQ_INSTS_VALU: { gfx908..gfx950: 26 }
      SQ_INSTS_VALU_ADD_F16: { gfx90a..gfx950: 27 }
      SQ_INSTS_VALU_ADD_F32: { gfx90a..gfx950: 31 }
      SQ_INSTS_VALU_ADD_F64: { gfx90a..gfx950: 35 }
      SQ_INSTS_VALU_CVT: { gfx90a..gfx950: 41 }
      SQ_INSTS_VALU_FLOPS_FP16: { gfx950: 81 }
      SQ_INSTS_VALU_FLOPS_FP16_TRANS: { gfx950: 84 }
      SQ_INSTS_VALU_FLOPS_FP32: { gfx950: 82 }
      SQ_INSTS_VALU_FLOPS_FP32_TRANS: { gfx950: 85 }
      SQ_INSTS_VALU_FLOPS_FP64: { gfx950: 83 }
      SQ_INSTS_VALU_FLOPS_FP64_TRANS: { gfx950: 86 }
      SQ_INSTS_VALU_FMA_F16: { gfx90a..gfx950: 29 }
      SQ_INSTS_VALU_FMA_F32: { gfx90a..gfx950: 33 }
      SQ_INSTS_VALU_FMA_F64: { gfx90a..gfx950: 37 }
      SQ_INSTS_VALU_INT32: { gfx90a..gfx950: 39 }
      SQ_INSTS_VALU_INT64: { gfx90a..gfx950: 40 }
      SQ_INSTS_VALU_IOPS: { gfx950: 87 }
      SQ_INSTS_VALU_MFMA_BF16: { gfx90a..gfx950: 44 }
      SQ_INSTS_VALU_MFMA_F16: { gfx90a..gfx950: 43 }
      SQ_INSTS_VALU_MFMA_F32: { gfx90a..gfx950: 45 }
      SQ_INSTS_VALU_MFMA_F64: { gfx90a..gfx950: 46 }
      SQ_INSTS_VALU_MFMA_F6F4: { gfx950: 49 }
      SQ_INSTS_VALU_MFMA_F8: { gfx940..gfx950: 48 }
      SQ_INSTS_VALU_MFMA_I8: { gfx90a..gfx950: 42 }
      SQ_INSTS_VALU_MFMA_MOPS_BF16: { gfx90a: 49, gfx94x: 51, gfx950: 52 }
      SQ_INSTS_VALU_MFMA_MOPS_F16: { gfx90a: 48, gfx94x: 50, gfx950: 51 }
      SQ_INSTS_VALU_MFMA_MOPS_F32: { gfx90a: 50, gfx94x: 52, gfx950: 53 }
      SQ_INSTS_VALU_MFMA_MOPS_F64: { gfx90a: 51, gfx94x: 53, gfx950: 54 }
      SQ_INSTS_VALU_MFMA_MOPS_F6F4: { gfx950: 57 }
      SQ_INSTS_VALU_MFMA_MOPS_F8: { gfx94x: 55, gfx950: 56 }
      SQ_INSTS_VALU_MFMA_MOPS_I8: { gfx90a: 47, gfx94x: 49, gfx950: 50 }
      SQ_INSTS_VALU_MFMA_MOPS_XF32: { gfx950: 55 }
      SQ_INSTS_VALU_MFMA_XF32: { gfx950: 47 }
      SQ_INSTS_VALU_MUL_F16: { gfx90a..gfx950: 28 }
      SQ_INSTS_VALU_MUL_F32: { gfx90a..gfx950: 32 }
      SQ_INSTS_VALU_MUL_F64: { gfx90a..gfx950: 36 }
      SQ_INSTS_VALU_TRANS_F16: { gfx90a..gfx950: 30 }
      SQ_INSTS_VALU_TRANS_F32: { gfx90a..gfx950: 34 }
      SQ_INSTS_VALU_TRANS_F64: { gfx90a..gfx950: 38 }
      SQ_INSTS_VMEM: { gfx908: 30, gfx90a: 55, gfx94x: 59, gfx950: 61 }
      SQ_INSTS_VMEM_RD: { gfx908: 29, gfx90a: 54, gfx94x: 58, gfx950: 60 }
      SQ_INSTS_VMEM_WR: { gfx908: 28, gfx90a: 53, gfx94x: 57, gfx950: 59 }
      SQ_INSTS_VSKIPPED: { gfx908: 41, gfx90a: 66, gfx94x: 71, gfx950: 73 }
      SQ_INST_CYCLES_SALU: { gfx908: 85, gfx90a: 112, gfx94x: 117, gfx950: 133 }
      SQ_INST_CYCLES_SMEM: { gfx908: 84, gfx90a: 111, gfx94x: 116, gfx950: 132 }
      SQ_INST_CYCLES_VMEM_RD: { gfx908: 78, gfx90a: 105, gfx94x: 110, gfx950: 126 }
      SQ_INST_CYCLES_VMEM_WR: { gfx908: 77, gfx90a: 104, gfx94x: 109, gfx950: 125 }
      SQ_INST_LEVEL_LDS: { gfx908: 44, gfx90a: 69, gfx94x: 74, gfx950: 90 }
      SQ_INST_LEVEL_SMEM: { gfx908: 43, gfx90a: 68, gfx94x: 73, gfx950: 89 }
      SQ_INST_LEVEL_VMEM: { gfx908: 42, gfx90a: 67, gfx94x: 72, gfx950: 88 }
      SQ_ITEMS: { gfx908..gfx950: 14 }
      SQ_LDS_ADDR_CONFLICT: { gfx908: 95, gfx90a: 122, gfx94x: 127, gfx950: 143 }
      SQ_LDS_ATOMIC_RETURN: { gfx908: 98, gfx90a: 125, gfx94x: 130, gfx950: 146 }
      SQ_LDS_BANK_CONFLICT: { gfx908: 94, gfx90a: 121, gfx94x: 126, gfx950: 142 }
      SQ_LDS_CMD_FIFO_FULL: { gfx950: 153 }
      SQ_LDS_DATA_FIFO_FULL: { gfx950: 152 }
      SQ_LDS_IDX_ACTIVE: { gfx908: 99, gfx90a: 126, gfx94x: 131, gfx950: 147 }
      SQ_LDS_MEM_VIOLATIONS: { gfx908: 97, gfx90a: 124, gfx94x: 129, gfx950: 145 }
      SQ_LDS_UNALIGNED_STALL: { gfx908: 96, gfx90a: 123, gfx94x: 128, gfx950: 144 }
      SQ_LEVEL_WAVES: { gfx908..gfx950: 5 }
      SQ_THREAD_CYCLES_VALU: { gfx908: 86, gfx90a: 113, gfx94x: 118, gfx950: 134 }
      SQ_VALU_MFMA_BUSY_CYCLES: { gfx90a: 72, gfx94x: 77, gfx950: 93 }
      SQ_VALU_MFMA_COEXEC_CYCLES: { gfx950: 94 }
      SQ_VMEM_TA_ADDR_FIFO_FULL: { gfx90a: 133, gfx942: 138, gfx950: 154 }
      SQ_VMEM_TA_CMD_FIFO_FULL: { gfx90a: 134, gfx942: 139, gfx950: 155 }
      SQ_VMEM_WR_TA_DATA_FIFO_FULL: { gfx90a: 136, gfx942: 141, gfx950: 157 }
      SQ_WAIT_ANY: { gfx908: 58, gfx90a: 85, gfx94x: 90, gfx950: 106 }
      SQ_WAIT_INST_ANY: { gfx908: 61, gfx90a: 88, gfx94x: 93, gfx950: 109 }
      SQ_WAIT_INST_LDS: { gfx908: 64, gfx90a: 91, gfx94x: 96, gfx950: 112 }
      SQ_WAVES: { gfx908..gfx950: 4 }
      SQ_WAVES_EQ_64: { gfx908..gfx950: 6 }
      SQ_WAVES_LT_16: { gfx908..gfx950: 10 }
      SQ_WAVES_LT_32: { gfx908..gfx950: 9 }
      SQ_WAVES_LT_48: { gfx908..gfx950: 8 }
      SQ_WAVES_LT_64: { gfx908..gfx950: 7 }
      SQ_WAVES_RESTORED: { gfx908: 159, gfx90a: 186, gfx94x: 185, gfx950: 201 }
      SQ_WAVES_SAVED: { gfx908: 160, gfx90a: 187, gfx94x: 186, gfx950: 202 }
      SQ_WAVE_CYCLES: { gfx908: 47, gfx90a: 74, gfx94x: 79, gfx950: 95 }
