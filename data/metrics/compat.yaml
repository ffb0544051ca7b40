# The derived variables of rocprofiler-compute, for panels written for it: there `$name` falls back
# to a term. They keep its definitions, right or wrong, and no metric of ours uses them.

terms:
  GRBM_GUI_ACTIVE_PER_XCD: GRBM_GUI_ACTIVE / $num_xcd
  GRBM_COUNT_PER_XCD: GRBM_COUNT / $num_xcd
  GRBM_SPI_BUSY_PER_XCD: GRBM_SPI_BUSY / $num_xcd
  hbmBandwidth: hbm_peak
  kernelBusyCycles: ROUND(AVG(Duration / 1000 * $max_sclk), 0)

  # Not a count of CUs; cu.busy is.
  busy_simds: ROUND(AVG(4 * SQ_BUSY_CU_CYCLES / GRBM_GUI_ACTIVE_PER_XCD), 0)
  numActiveCUs: >-
    TO_INT(MIN(busy_simds / $max_waves_per_cu * 8 + MIN(MOD(busy_simds, $max_waves_per_cu), 8),
    $cu_per_gpu))
