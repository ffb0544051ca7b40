# Counters of the vector L1 cache.
# Event ids are those of rocprofiler-sdk 1.0.

counters:
  TCP:
    summed: true
    not_summed:
      TCP_CACHE_MISS: gfx950
      TCP_CP_TCP_INVALIDATE_VOL: gfx950
      TCP_SQ_TCP_INVALIDATE_VOL: gfx950
      TCP_TCC_WRITE_REQ_HOLE_LATENCY: gfx950
      TCP_TOTAL_WBINVL1_VOL: gfx950
      TCP_UTCL1_STALL_LFIFO_NOT_RES: gfx950
      TCP_UTCL1_STALL_LRU_INFLIGHT: gfx950
    events:
      TCP_ATOMIC_TAGCONFLICT_STALL_CYCLES: { gfx908 gfx90a: 13, gfx940..gfx950: 12 }
      TCP_CACHE_MISS: { gfx950: 63 }
      TCP_CLIENT_UTCL1_INFLIGHT: { gfx950: 55 }
      TCP_CP_TCP_INVALIDATE_VOL: { gfx950: 40 }
      TCP_GATE_EN1: { gfx908..gfx950: 0 }
      TCP_GATE_EN2: { gfx908..gfx950: 1 }
      TCP_LFIFO_STALL_CYCLES: { gfx950: 15 }
      TCP_PENDING_STALL_CYCLES: { gfx908 gfx90a: 22, gfx940..gfx950: 21 }
      TCP_READ_TAGCONFLICT_STALL_CYCLES: { gfx908 gfx90a: 11, gfx940..gfx950: 10 }
      TCP_RFIFO_STALL_CYCLES: { gfx950: 16 }
      TCP_SQ_TCP_INVALIDATE_VOL: { gfx950: 39 }
      TCP_TAGRAM0_REQ: { gfx950: 59 }
      TCP_TAGRAM1_REQ: { gfx950: 60 }
      TCP_TAGRAM2_REQ: { gfx950: 61 }
      TCP_TAGRAM3_REQ: { gfx950: 62 }
      TCP_TA_TCP_STATE_READ: { gfx908 gfx90a: 27, gfx940..gfx950: 25 }
      TCP_TCC_ATOMIC_WITHOUT_RET_REQ: { gfx908 gfx90a: 72, gfx94x: 68, gfx950: 71 }
      TCP_TCC_ATOMIC_WITH_RET_REQ: { gfx908 gfx90a: 71, gfx94x: 67, gfx950: 70 }
      TCP_TCC_CC_ATOMIC_REQ: { gfx908 gfx90a: 83, gfx94x: 79, gfx950: 82 }
      TCP_TCC_CC_READ_REQ: { gfx908 gfx90a: 81, gfx94x: 77, gfx950: 80 }
      TCP_TCC_CC_WRITE_REQ: { gfx908 gfx90a: 82, gfx94x: 78, gfx950: 81 }
      TCP_TCC_NC_ATOMIC_REQ: { gfx908 gfx90a: 77, gfx94x: 73, gfx950: 76 }
      TCP_TCC_NC_READ_REQ: { gfx908 gfx90a: 75, gfx94x: 71, gfx950: 74 }
      TCP_TCC_NC_WRITE_REQ: { gfx908 gfx90a: 76, gfx94x: 72, gfx950: 75 }
      TCP_TCC_READ_REQ: { gfx908 gfx90a: 69, gfx94x: 65, gfx950: 68 }
      TCP_TCC_READ_REQ_LATENCY: { gfx908 gfx90a: 66, gfx950: 65 }
      TCP_TCC_RW_ATOMIC_REQ: { gfx908 gfx90a: 87, gfx94x: 82, gfx950: 85 }
      TCP_TCC_RW_READ_REQ: { gfx908 gfx90a: 85, gfx94x: 80, gfx950: 83 }
      TCP_TCC_RW_WRITE_REQ: { gfx908 gfx90a: 86, gfx94x: 81, gfx950: 84 }
      TCP_TCC_UC_ATOMIC_REQ: { gfx908 gfx90a: 80, gfx94x: 76, gfx950: 79 }
      TCP_TCC_UC_READ_REQ: { gfx908 gfx90a: 78, gfx94x: 74, gfx950: 77 }
      TCP_TCC_UC_WRITE_REQ: { gfx908 gfx90a: 79, gfx94x: 75, gfx950: 78 }
      TCP_TCC_WRITE_REQ: { gfx908 gfx90a: 70, gfx94x: 66, gfx950: 69 }
      TCP_TCC_WRITE_REQ_HOLE_LATENCY: { gfx950: 67 }
      TCP_TCC_WRITE_REQ_LATENCY: { gfx908 gfx90a: 67, gfx950: 66 }
      TCP_TCP_LATENCY: { gfx908 gfx90a: 65, gfx950: 64 }
      TCP_TCP_TA_ADDR_STALL_CYCLES: { gfx950: 5 }
      TCP_TCP_TA_DATA_STALL_CYCLES: { gfx908..gfx950: 6 }
      TCP_TCR_RDRET_STALL: { gfx950: 17 }
      TCP_TCR_TCP_STALL_CYCLES: { gfx908..gfx950: 8 }
      TCP_TD_TCP_STALL_CYCLES: { gfx908..gfx950: 7 }
      TCP_TOTAL_ACCESSES: { gfx908 gfx90a: 29, gfx940..gfx950: 27 }
      TCP_TOTAL_ATOMIC_WITHOUT_RET: { gfx908 gfx90a: 39, gfx940..gfx950: 37 }
      TCP_TOTAL_ATOMIC_WITH_RET: { gfx908 gfx90a: 38, gfx940..gfx950: 36 }
      TCP_TOTAL_CACHE_ACCESSES: { gfx908..gfx942: 60, gfx950: 58 }
      TCP_TOTAL_READ: { gfx908 gfx90a: 30, gfx940..gfx950: 28 }
      TCP_TOTAL_WBINVL1_VOL: { gfx950: 38 }
      TCP_TOTAL_WRITE: { gfx908 gfx90a: 32, gfx940..gfx950: 30 }
      TCP_TOTAL_WRITEBACK_INVALIDATES: { gfx908 gfx90a: 45, gfx94x: 43, gfx950: 41 }
      TCP_UTCL1_LFIFO_FULL: { gfx950: 52 }
      TCP_UTCL1_PERMISSION_MISS: { gfx908 gfx90a: 50, gfx94x: 49, gfx950: 47 }
      TCP_UTCL1_REQUEST: { gfx908 gfx90a: 47, gfx94x: 45, gfx950: 43 }
      TCP_UTCL1_SERIALIZATION_STALL: { gfx950: 23 }
      TCP_UTCL1_STALL_INFLIGHT_MAX: { gfx950: 49 }
      TCP_UTCL1_STALL_LFIFO_NOT_RES: { gfx950: 53 }
      TCP_UTCL1_STALL_LFIFO_NO_RES: { gfx950: 53 }
      TCP_UTCL1_STALL_LRU_INFLIGHT: { gfx950: 50 }
      TCP_UTCL1_STALL_MULTI_MISS: { gfx950: 51 }
      TCP_UTCL1_STALL_UTCL2_REQ_OUT_OF_CREDITS: { gfx950: 54 }
      TCP_UTCL1_THRASHING_STALL: { gfx950: 44 }
      TCP_UTCL1_TRANSLATION_HIT: { gfx908 gfx90a: 49, gfx94x: 48, gfx950: 46 }
      TCP_UTCL1_TRANSLATION_MISS: { gfx908 gfx90a: 48, gfx94x: 47, gfx950: 45 }
      TCP_UTCL1_TRANSLATION_MISS_UNDER_MISS: { gfx950: 48 }
      TCP_VOLATILE: { gfx908 gfx90a: 28, gfx940..gfx950: 26 }
      TCP_WRITE_TAGCONFLICT_STALL_CYCLES: { gfx908 gfx90a: 12, gfx940..gfx950: 11 }
