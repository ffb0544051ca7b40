# Counters of the L2 cache; an instance is a channel.
# Event ids are those of rocprofiler-sdk 1.0.

counters:
  TCC:
    summed: true
    not_summed:
      TCC_CLIENT184_REQ: gfx908
      TCC_CLIENT185_REQ: gfx908
      TCC_CLIENT186_REQ: gfx908
      TCC_CLIENT187_REQ: gfx908
      TCC_CLIENT188_REQ: gfx908
      TCC_CLIENT189_REQ: gfx908
      TCC_CLIENT190_REQ: gfx908
      TCC_CLIENT191_REQ: gfx908
      TCC_EA0_WRREQ_PROBE_COMMAND: gfx940..gfx950
      TCC_EA_WRREQ_STALL: gfx908
      TCC_INTERNAL_PROBE: gfx940..gfx950
      TCC_PROBE_EVICT: gfx940..gfx950
    supplied:
      TCC_EA0_RDREQ: gfx908
      TCC_EA0_RDREQ_32B: gfx908
      TCC_EA0_WRREQ: gfx908 gfx90a
      TCC_EA0_WRREQ_64B: gfx908 gfx90a
    events:
      TCC_ALL_TC_OP_INV_EVICT: { gfx908..gfx942: 80, gfx950: 86 }
      TCC_ALL_TC_OP_WB_WRITEBACK: { gfx908..gfx942: 73, gfx950: 79 }
      TCC_ATOMIC: { gfx908..gfx942: 14, gfx950: 18 }
      TCC_ATOMIC_SECTORS: { gfx950: 5 }
      TCC_BUBBLE: { gfx908..gfx942: 56, gfx950: 62 }
      TCC_BUSY: { gfx908..gfx950: 2 }
      TCC_BYPASS_REQ: { gfx950: 8 }
      TCC_CC_REQ: { gfx908..gfx942: 7, gfx950: 11 }
      TCC_CLIENT184_REQ: { gfx908: 312 }
      TCC_CLIENT185_REQ: { gfx908: 313 }
      TCC_CLIENT186_REQ: { gfx908: 314 }
      TCC_CLIENT187_REQ: { gfx908: 315 }
      TCC_CLIENT188_REQ: { gfx908: 316 }
      TCC_CLIENT189_REQ: { gfx908: 317 }
      TCC_CLIENT190_REQ: { gfx908: 318 }
      TCC_CLIENT191_REQ: { gfx908: 319 }
      TCC_CYCLE: { gfx908..gfx950: 1 }
      TCC_EA0_ATOMIC: { gfx908 gfx94x: 36, gfx950: 40 }
      TCC_EA0_ATOMIC_LEVEL: { gfx908 gfx94x: 37, gfx950: 41 }
      TCC_EA0_RDREQ: { gfx908 gfx94x: 38, gfx950: 42 }
      TCC_EA0_RDREQ_128B: { gfx950: 45 }
      TCC_EA0_RDREQ_32B: { gfx908 gfx94x: 39, gfx950: 43 }
      TCC_EA0_RDREQ_64B: { gfx950: 44 }
      TCC_EA0_RDREQ_DRAM: { gfx908 gfx94x: 102, gfx950: 108 }
      TCC_EA0_RDREQ_DRAM_32B: { gfx950: 112 }
      TCC_EA0_RDREQ_DRAM_CREDIT_STALL: { gfx908 gfx94x: 43, gfx950: 49 }
      TCC_EA0_RDREQ_GMI_32B: { gfx950: 113 }
      TCC_EA0_RDREQ_GMI_CREDIT_STALL: { gfx908 gfx94x: 42, gfx950: 48 }
      TCC_EA0_RDREQ_IO_32B: { gfx950: 114 }
      TCC_EA0_RDREQ_IO_CREDIT_STALL: { gfx908 gfx94x: 41, gfx950: 47 }
      TCC_EA0_RDREQ_LEVEL: { gfx908 gfx94x: 44, gfx950: 50 }
      TCC_EA0_RD_UNCACHED_32B: { gfx908 gfx94x: 40, gfx950: 46 }
      TCC_EA0_WRREQ: { gfx908..gfx942: 26, gfx950: 30 }
      TCC_EA0_WRREQ_64B: { gfx908..gfx942: 27, gfx950: 31 }
      TCC_EA0_WRREQ_ATOMIC_DRAM: { gfx950: 111 }
      TCC_EA0_WRREQ_ATOMIC_DRAM_32B: { gfx950: 116 }
      TCC_EA0_WRREQ_ATOMIC_GMI_32B: { gfx950: 118 }
      TCC_EA0_WRREQ_ATOMIC_IO_32B: { gfx950: 120 }
      TCC_EA0_WRREQ_DRAM: { gfx908 gfx94x: 103, gfx950: 109 }
      TCC_EA0_WRREQ_DRAM_CREDIT_STALL: { gfx908 gfx94x: 33, gfx950: 37 }
      TCC_EA0_WRREQ_GMI_CREDIT_STALL: { gfx908 gfx94x: 32, gfx950: 36 }
      TCC_EA0_WRREQ_IO_CREDIT_STALL: { gfx908 gfx94x: 31, gfx950: 35 }
      TCC_EA0_WRREQ_LEVEL: { gfx908 gfx94x: 35, gfx950: 39 }
      TCC_EA0_WRREQ_PROBE_COMMAND: { gfx94x: 28, gfx950: 32 }
      TCC_EA0_WRREQ_STALL: { gfx908 gfx94x: 30, gfx950: 34 }
      TCC_EA0_WRREQ_WRITE_ATOMIC_32B: { gfx950: 116 }
      TCC_EA0_WRREQ_WRITE_DRAM: { gfx950: 110 }
      TCC_EA0_WRREQ_WRITE_DRAM_32B: { gfx950: 115 }
      TCC_EA0_WRREQ_WRITE_GMI_32B: { gfx950: 117 }
      TCC_EA0_WRREQ_WRITE_IO_32B: { gfx950: 119 }
      TCC_EA0_WR_UNCACHED_32B: { gfx908 gfx94x: 29, gfx950: 33 }
      TCC_EA_ATOMIC: { gfx90a: 36 }
      TCC_EA_ATOMIC_LEVEL: { gfx90a: 37 }
      TCC_EA_RDREQ: { gfx908 gfx90a: 38 }
      TCC_EA_RDREQ_32B: { gfx908 gfx90a: 39 }
      TCC_EA_RDREQ_DRAM: { gfx90a: 102 }
      TCC_EA_RDREQ_DRAM_CREDIT_STALL: { gfx90a: 43 }
      TCC_EA_RDREQ_GMI_CREDIT_STALL: { gfx90a: 42 }
      TCC_EA_RDREQ_IO_CREDIT_STALL: { gfx90a: 41 }
      TCC_EA_RDREQ_LEVEL: { gfx90a: 44 }
      TCC_EA_RD_UNCACHED_32B: { gfx90a: 40 }
      TCC_EA_WRREQ: { gfx908 gfx90a: 26 }
      TCC_EA_WRREQ_64B: { gfx908 gfx90a: 27 }
      TCC_EA_WRREQ_DRAM: { gfx90a: 103 }
      TCC_EA_WRREQ_DRAM_CREDIT_STALL: { gfx90a: 33 }
      TCC_EA_WRREQ_GMI_CREDIT_STALL: { gfx90a: 32 }
      TCC_EA_WRREQ_IO_CREDIT_STALL: { gfx90a: 31 }
      TCC_EA_WRREQ_LEVEL: { gfx90a: 35 }
      TCC_EA_WRREQ_STALL: { gfx908 gfx90a: 30 }
      TCC_EA_WR_UNCACHED_32B: { gfx90a: 29 }
      TCC_HIT: { gfx908..gfx942: 17, gfx950: 21 }
      TCC_IB_REQ: { gfx950: 67 }
      TCC_IB_STALL: { gfx950: 68 }
      TCC_INTERNAL_PROBE: { gfx94x: 11, gfx950: 15 }
      TCC_LATENCY_FIFO_FULL: { gfx950: 27 }
      TCC_MISS: { gfx908..gfx942: 19, gfx950: 23 }
      TCC_NC_REQ: { gfx908..gfx942: 5, gfx950: 9 }
      TCC_NORMAL_EVICT: { gfx908..gfx942: 74, gfx950: 80 }
      TCC_NORMAL_WRITEBACK: { gfx908..gfx942: 68, gfx950: 74 }
      TCC_PROBE: { gfx908..gfx942: 9, gfx950: 13 }
      TCC_PROBE_ALL: { gfx908..gfx942: 10, gfx950: 14 }
      TCC_PROBE_EVICT: { gfx94x: 81, gfx950: 87 }
      TCC_READ: { gfx908..gfx942: 12, gfx950: 16 }
      TCC_READ_SECTORS: { gfx950: 3 }
      TCC_REQ: { gfx908..gfx942: 3, gfx950: 6 }
      TCC_RW_REQ: { gfx908..gfx942: 8, gfx950: 12 }
      TCC_SRC_FIFO_FULL: { gfx950: 28 }
      TCC_STREAMING_REQ: { gfx908..gfx942: 4, gfx950: 7 }
      TCC_TAG_STALL: { gfx908..gfx942: 45, gfx950: 51 }
      TCC_TOO_MANY_EA_WRREQS_STALL: { gfx908..gfx942: 34, gfx950: 38 }
      TCC_UC_REQ: { gfx908..gfx942: 6, gfx950: 10 }
      TCC_WRITE: { gfx908..gfx942: 13, gfx950: 17 }
      TCC_WRITEBACK: { gfx908..gfx942: 22, gfx950: 26 }
      TCC_WRITE_SECTORS: { gfx950: 4 }
