# `./dev checker` adds the long tests: the device suite under the checker, and random programs.
falx_add_scenarios(checker)
