# Counters of the command processor's packet processor.
# Event ids are those of rocprofiler-sdk 1.0.

counters:
  CPC:
    events:
      CPC_ADC_DISPATCH_ALLOC_DONE: { gfx950: 4 }
      CPC_ADC_VALID_CHUNK_END: { gfx950: 9 }
      CPC_ADC_VALID_CHUNK_NOT_AVAIL: { gfx950: 3 }
      CPC_ALWAYS_COUNT: { gfx950: 0 }
      CPC_CANE_BUSY: { gfx950: 70 }
      CPC_CANE_STALL: { gfx950: 71 }
      CPC_CPC_STAT_BUSY: { gfx908..gfx950: 25 }
      CPC_CPC_STAT_IDLE: { gfx908..gfx950: 26 }
      CPC_CPC_STAT_STALL: { gfx908..gfx950: 27 }
      CPC_CPC_TCIU_BUSY: { gfx908..gfx950: 28 }
      CPC_CPC_TCIU_IDLE: { gfx908..gfx950: 29 }
      CPC_CPC_UTCL2IU_BUSY: { gfx908..gfx950: 30 }
      CPC_CPC_UTCL2IU_IDLE: { gfx908..gfx950: 31 }
      CPC_CPC_UTCL2IU_STALL: { gfx908..gfx950: 32 }
      CPC_GD_BUSY: { gfx950: 61 }
      CPC_LTE_ALL: { gfx950: 68 }
      CPC_ME1_BUSY_FOR_PACKET_DECODE: { gfx908..gfx950: 13 }
      CPC_ME1_DC0_SPI_BUSY: { gfx908..gfx950: 33 }
      CPC_STALLED_BY_SE0_SPI: { gfx950: 64 }
      CPC_STALLED_BY_SE1_SPI: { gfx950: 65 }
      CPC_STALLED_BY_SE2_SPI: { gfx950: 66 }
      CPC_STALLED_BY_SE3_SPI: { gfx950: 67 }
      CPC_SYNC_FIFO_FULL: { gfx950: 44 }
      CPC_SYNC_FIFO_FULL_LEVEL: { gfx950: 43 }
      CPC_SYNC_WRREQ_FIFO_BUSY: { gfx950: 69 }
      CPC_TG_SEND: { gfx950: 62 }
      CPC_UTCL1_STALL_ON_TRANSLATION: { gfx908..gfx950: 24 }
      CPC_WALK_NEXT_CHUNK: { gfx950: 63 }
