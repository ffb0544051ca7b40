# Counters of the address unit of the vector memory pipeline.
# Event ids are those of rocprofiler-sdk 1.0.

counters:
  TA:
    summed: true
    events:
      TA_ADDR_STALLED_BY_TC_CYCLES: { gfx908 gfx90a: 54, gfx940..gfx950: 42 }
      TA_ADDR_STALLED_BY_TD_CYCLES: { gfx908 gfx90a: 55, gfx940..gfx950: 43 }
      TA_BUFFER_ATOMIC_WAVEFRONTS: { gfx908 gfx90a: 47, gfx940..gfx950: 35 }
      TA_BUFFER_COALESCEABLE_WAVEFRONTS: { gfx950: 36 }
      TA_BUFFER_COALESCED_READ_CYCLES: { gfx908 gfx90a: 52, gfx940..gfx950: 40 }
      TA_BUFFER_COALESCED_WRITE_CYCLES: { gfx908 gfx90a: 53, gfx940..gfx950: 41 }
      TA_BUFFER_READ_LDS_WAVEFRONTS: { gfx950: 70 }
      TA_BUFFER_READ_WAVEFRONTS: { gfx908 gfx90a: 45, gfx940..gfx950: 33 }
      TA_BUFFER_TOTAL_CYCLES: { gfx908 gfx90a: 49, gfx940..gfx950: 37 }
      TA_BUFFER_WAVEFRONTS: { gfx908 gfx90a: 44, gfx940..gfx950: 32 }
      TA_BUFFER_WRITE_WAVEFRONTS: { gfx908 gfx90a: 46, gfx940..gfx950: 34 }
      TA_DATA_STALLED_BY_TC_CYCLES: { gfx908 gfx90a: 56, gfx940..gfx950: 44 }
      TA_FLAT_ATOMIC_WAVEFRONTS: { gfx908 gfx90a: 103, gfx940..gfx950: 54 }
      TA_FLAT_COALESCEABLE_WAVEFRONTS: { gfx950: 55 }
      TA_FLAT_READ_LDS_WAVEFRONTS: { gfx950: 71 }
      TA_FLAT_READ_WAVEFRONTS: { gfx908 gfx90a: 101, gfx940..gfx950: 52 }
      TA_FLAT_WAVEFRONTS: { gfx908 gfx90a: 100, gfx940..gfx950: 51 }
      TA_FLAT_WRITE_WAVEFRONTS: { gfx908 gfx90a: 102, gfx940..gfx950: 53 }
      TA_TA_BUSY: { gfx908 gfx90a: 15, gfx940..gfx950: 13 }
      TA_TOTAL_WAVEFRONTS: { gfx908 gfx90a: 32, gfx940..gfx950: 29 }
