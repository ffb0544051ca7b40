# Kernels that the user did not write, and to which the usual advice does not apply.

values:
  collective: { kernel: "*[nrs]ccl*[kK]ernel*" }
  of_runtime: { kernel: __amd_rocclr_* }

rules:
  communication:
    title: Communication
    kind: limit
    when: $collective
    alone: true
    weight: 0.5
    evidence: { launches: $launches, median_ns: $median_ns, site: $slow_site }
    finding:
      - >-
        This is one of RCCL's collectives. It leaves CUs free on purpose, and its time includes
        waiting for the other ranks.
      - "It takes longest on {site:site}, which may only mean that it arrives there first."
    advice: >-
      Look for a rank that is slow in the other kernels, send fewer and larger messages, or overlap
      them with computation. A timeline (export --to perfetto) shows the overlap.

  runtime-kernel:
    title: Kernel of the runtime
    kind: caveat
    when: $of_runtime
    finding: >-
      The runtime launches it for calls such as hipMemcpy and hipMemset; only those calls can be
      changed.
