# Counters of the data-return unit of the vector memory pipeline.
# Event ids are those of rocprofiler-sdk 1.0.

counters:
  TD:
    summed: true
    not_summed:
      TD_TD_SP_TRAFFIC: gfx950
    events:
      TD_ATOMIC_WAVEFRONT: { gfx908 gfx90a: 26, gfx940..gfx950: 17 }
      TD_COALESCABLE_WAVEFRONT: { gfx908 gfx90a: 32, gfx940..gfx950: 21 }
      TD_LOAD_WAVEFRONT: { gfx908 gfx90a: 25, gfx940..gfx950: 16 }
      TD_SPI_STALL: { gfx90a: 18, gfx940..gfx950: 15 }
      TD_STORE_WAVEFRONT: { gfx908 gfx90a: 27, gfx940..gfx950: 18 }
      TD_TC_STALL: { gfx908 gfx90a: 15, gfx940..gfx950: 12 }
      TD_TD_BUSY: { gfx908..gfx950: 1 }
      TD_TD_SP_TRAFFIC: { gfx950: 29 }
      TD_WRITE_ACKT_WAVEFRONT: { gfx950: 27 }
