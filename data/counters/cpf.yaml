# Counters of the command processor's fetcher.
# Event ids are those of rocprofiler-sdk 1.0.

counters:
  CPF:
    events:
      CPF_CMP_UTCL1_STALL_ON_TRANSLATION: { gfx908..gfx950: 20 }
      CPF_CPF_STAT_BUSY: { gfx908..gfx950: 23 }
      CPF_CPF_STAT_IDLE: { gfx908..gfx950: 24 }
      CPF_CPF_STAT_STALL: { gfx908..gfx950: 25 }
      CPF_CPF_TCIU_BUSY: { gfx908..gfx950: 26 }
      CPF_CPF_TCIU_IDLE: { gfx908..gfx950: 27 }
      CPF_CPF_TCIU_STALL: { gfx908..gfx950: 28 }
