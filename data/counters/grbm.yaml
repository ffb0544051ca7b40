# Counters of the register bus manager, which tells when each block is busy.
# Event ids are those of rocprofiler-sdk 1.0.

counters:
  GRBM:
    events:
      GRBM_COUNT: { gfx908..gfx950: 0 }
      GRBM_CPC_BUSY: { gfx908..gfx950: 30 }
      GRBM_CPF_BUSY: { gfx908..gfx950: 31 }
      GRBM_CP_BUSY: { gfx908..gfx950: 3 }
      GRBM_EA_BUSY: { gfx908..gfx950: 35 }
      GRBM_GUI_ACTIVE: { gfx908..gfx950: 2 }
      GRBM_SPI_BUSY: { gfx908..gfx950: 11 }
      GRBM_TA_BUSY: { gfx908..gfx950: 13 }
      GRBM_TC_BUSY: { gfx908..gfx950: 28 }
      GRBM_UTCL2_BUSY: { gfx908..gfx950: 34 }
