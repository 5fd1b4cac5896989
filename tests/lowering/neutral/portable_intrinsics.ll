; Each intrinsic that neutral/portable.cpp lists passes the checks and both back ends. Clocks are for PTX alone.
; RUN: lower neutral 2>&1 >/dev/null | check --allow-empty --check-prefix=SILENT
; RUN: lower ptx 2>&1 | check --implicit-check-not='left out' --implicit-check-not='.extern .func'
; RUN: lower spirv 2>&1 >/dev/null | check --allow-empty --check-prefix=SILENT
; SILENT-NOT: {{.}}

; CHECK: .entry integers
define void @integers(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %a = load volatile <3 x i16>, ptr %p
  %b = load volatile <3 x i16>, ptr %p
  %bitreverse = call <3 x i16> @llvm.bitreverse(<3 x i16> %a)
  store volatile <3 x i16> %bitreverse, ptr %p
  %bswap = call <3 x i16> @llvm.bswap(<3 x i16> %a)
  store volatile <3 x i16> %bswap, ptr %p
  %ctpop = call <3 x i16> @llvm.ctpop(<3 x i16> %a)
  store volatile <3 x i16> %ctpop, ptr %p
  %abs = call <3 x i16> @llvm.abs(<3 x i16> %a, i1 false)
  store volatile <3 x i16> %abs, ptr %p
  %ctlz = call <3 x i16> @llvm.ctlz(<3 x i16> %a, i1 false)
  store volatile <3 x i16> %ctlz, ptr %p
  %cttz = call <3 x i16> @llvm.cttz(<3 x i16> %a, i1 false)
  store volatile <3 x i16> %cttz, ptr %p
  %fshl = call <3 x i16> @llvm.fshl(<3 x i16> %a, <3 x i16> %b, <3 x i16> %b)
  store volatile <3 x i16> %fshl, ptr %p
  %fshr = call <3 x i16> @llvm.fshr(<3 x i16> %a, <3 x i16> %b, <3 x i16> %b)
  store volatile <3 x i16> %fshr, ptr %p
  %sadd.sat = call <3 x i16> @llvm.sadd.sat(<3 x i16> %a, <3 x i16> %b)
  store volatile <3 x i16> %sadd.sat, ptr %p
  %ssub.sat = call <3 x i16> @llvm.ssub.sat(<3 x i16> %a, <3 x i16> %b)
  store volatile <3 x i16> %ssub.sat, ptr %p
  %uadd.sat = call <3 x i16> @llvm.uadd.sat(<3 x i16> %a, <3 x i16> %b)
  store volatile <3 x i16> %uadd.sat, ptr %p
  %usub.sat = call <3 x i16> @llvm.usub.sat(<3 x i16> %a, <3 x i16> %b)
  store volatile <3 x i16> %usub.sat, ptr %p
  %scmp = call <3 x i16> @llvm.scmp(<3 x i16> %a, <3 x i16> %b)
  store volatile <3 x i16> %scmp, ptr %p
  %ucmp = call <3 x i16> @llvm.ucmp(<3 x i16> %a, <3 x i16> %b)
  store volatile <3 x i16> %ucmp, ptr %p
  %smax = call <3 x i16> @llvm.smax(<3 x i16> %a, <3 x i16> %b)
  store volatile <3 x i16> %smax, ptr %p
  %smin = call <3 x i16> @llvm.smin(<3 x i16> %a, <3 x i16> %b)
  store volatile <3 x i16> %smin, ptr %p
  %umax = call <3 x i16> @llvm.umax(<3 x i16> %a, <3 x i16> %b)
  store volatile <3 x i16> %umax, ptr %p
  %umin = call <3 x i16> @llvm.umin(<3 x i16> %a, <3 x i16> %b)
  store volatile <3 x i16> %umin, ptr %p
  %vector.reduce.add = call i16 @llvm.vector.reduce.add(<3 x i16> %a)
  store volatile i16 %vector.reduce.add, ptr %p
  %vector.reduce.and = call i16 @llvm.vector.reduce.and(<3 x i16> %a)
  store volatile i16 %vector.reduce.and, ptr %p
  %vector.reduce.mul = call i16 @llvm.vector.reduce.mul(<3 x i16> %a)
  store volatile i16 %vector.reduce.mul, ptr %p
  %vector.reduce.or = call i16 @llvm.vector.reduce.or(<3 x i16> %a)
  store volatile i16 %vector.reduce.or, ptr %p
  %vector.reduce.smax = call i16 @llvm.vector.reduce.smax(<3 x i16> %a)
  store volatile i16 %vector.reduce.smax, ptr %p
  %vector.reduce.smin = call i16 @llvm.vector.reduce.smin(<3 x i16> %a)
  store volatile i16 %vector.reduce.smin, ptr %p
  %vector.reduce.umax = call i16 @llvm.vector.reduce.umax(<3 x i16> %a)
  store volatile i16 %vector.reduce.umax, ptr %p
  %vector.reduce.umin = call i16 @llvm.vector.reduce.umin(<3 x i16> %a)
  store volatile i16 %vector.reduce.umin, ptr %p
  %vector.reduce.xor = call i16 @llvm.vector.reduce.xor(<3 x i16> %a)
  store volatile i16 %vector.reduce.xor, ptr %p
  ret void
}

; CHECK: .entry overflows
define void @overflows(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %a = load volatile i64, ptr %p
  %b = load volatile i64, ptr %p
  %sadd.with.overflow = call { i64, i1 } @llvm.sadd.with.overflow(i64 %a, i64 %b)
  store volatile { i64, i1 } %sadd.with.overflow, ptr %p
  %ssub.with.overflow = call { i64, i1 } @llvm.ssub.with.overflow(i64 %a, i64 %b)
  store volatile { i64, i1 } %ssub.with.overflow, ptr %p
  %smul.with.overflow = call { i64, i1 } @llvm.smul.with.overflow(i64 %a, i64 %b)
  store volatile { i64, i1 } %smul.with.overflow, ptr %p
  %uadd.with.overflow = call { i64, i1 } @llvm.uadd.with.overflow(i64 %a, i64 %b)
  store volatile { i64, i1 } %uadd.with.overflow, ptr %p
  %usub.with.overflow = call { i64, i1 } @llvm.usub.with.overflow(i64 %a, i64 %b)
  store volatile { i64, i1 } %usub.with.overflow, ptr %p
  %umul.with.overflow = call { i64, i1 } @llvm.umul.with.overflow(i64 %a, i64 %b)
  store volatile { i64, i1 } %umul.with.overflow, ptr %p
  ret void
}

; CHECK: .entry vectors
define void @vectors(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %a = load volatile <2 x float>, ptr %p
  %b = load volatile <2 x float>, ptr %p
  %arithmetic.fence = call <2 x float> @llvm.arithmetic.fence(<2 x float> %a)
  store volatile <2 x float> %arithmetic.fence, ptr %p
  %canonicalize = call <2 x float> @llvm.canonicalize(<2 x float> %a)
  store volatile <2 x float> %canonicalize, ptr %p
  %ceil = call <2 x float> @llvm.ceil(<2 x float> %a)
  store volatile <2 x float> %ceil, ptr %p
  %exp2 = call <2 x float> @llvm.exp2(<2 x float> %a)
  store volatile <2 x float> %exp2, ptr %p
  %fabs = call <2 x float> @llvm.fabs(<2 x float> %a)
  store volatile <2 x float> %fabs, ptr %p
  %floor = call <2 x float> @llvm.floor(<2 x float> %a)
  store volatile <2 x float> %floor, ptr %p
  %nearbyint = call <2 x float> @llvm.nearbyint(<2 x float> %a)
  store volatile <2 x float> %nearbyint, ptr %p
  %rint = call <2 x float> @llvm.rint(<2 x float> %a)
  store volatile <2 x float> %rint, ptr %p
  %round = call <2 x float> @llvm.round(<2 x float> %a)
  store volatile <2 x float> %round, ptr %p
  %roundeven = call <2 x float> @llvm.roundeven(<2 x float> %a)
  store volatile <2 x float> %roundeven, ptr %p
  %sqrt = call <2 x float> @llvm.sqrt(<2 x float> %a)
  store volatile <2 x float> %sqrt, ptr %p
  %trunc = call <2 x float> @llvm.trunc(<2 x float> %a)
  store volatile <2 x float> %trunc, ptr %p
  %copysign = call <2 x float> @llvm.copysign(<2 x float> %a, <2 x float> %b)
  store volatile <2 x float> %copysign, ptr %p
  %maximum = call <2 x float> @llvm.maximum(<2 x float> %a, <2 x float> %b)
  store volatile <2 x float> %maximum, ptr %p
  %maximumnum = call <2 x float> @llvm.maximumnum(<2 x float> %a, <2 x float> %b)
  store volatile <2 x float> %maximumnum, ptr %p
  %maxnum = call <2 x float> @llvm.maxnum(<2 x float> %a, <2 x float> %b)
  store volatile <2 x float> %maxnum, ptr %p
  %minimum = call <2 x float> @llvm.minimum(<2 x float> %a, <2 x float> %b)
  store volatile <2 x float> %minimum, ptr %p
  %minimumnum = call <2 x float> @llvm.minimumnum(<2 x float> %a, <2 x float> %b)
  store volatile <2 x float> %minimumnum, ptr %p
  %minnum = call <2 x float> @llvm.minnum(<2 x float> %a, <2 x float> %b)
  store volatile <2 x float> %minnum, ptr %p
  %fma = call <2 x float> @llvm.fma(<2 x float> %a, <2 x float> %b, <2 x float> %b)
  store volatile <2 x float> %fma, ptr %p
  %fmuladd = call <2 x float> @llvm.fmuladd(<2 x float> %a, <2 x float> %b, <2 x float> %b)
  store volatile <2 x float> %fmuladd, ptr %p
  %fptosi.sat = call <2 x i32> @llvm.fptosi.sat(<2 x float> %a)
  store volatile <2 x i32> %fptosi.sat, ptr %p
  %fptoui.sat = call <2 x i32> @llvm.fptoui.sat(<2 x float> %a)
  store volatile <2 x i32> %fptoui.sat, ptr %p
  %is.fpclass = call <2 x i1> @llvm.is.fpclass(<2 x float> %a, i32 100)
  %classes = zext <2 x i1> %is.fpclass to <2 x i8>
  store volatile <2 x i8> %classes, ptr %p
  %ldexp = call <2 x float> @llvm.ldexp(<2 x float> %a, <2 x i32> %fptosi.sat)
  store volatile <2 x float> %ldexp, ptr %p
  %vector.reduce.fmax = call float @llvm.vector.reduce.fmax(<2 x float> %a)
  store volatile float %vector.reduce.fmax, ptr %p
  %vector.reduce.fmin = call float @llvm.vector.reduce.fmin(<2 x float> %a)
  store volatile float %vector.reduce.fmin, ptr %p
  %vector.reduce.fadd = call float @llvm.vector.reduce.fadd(float 2.0, <2 x float> %a)
  store volatile float %vector.reduce.fadd, ptr %p
  %vector.reduce.fmul = call float @llvm.vector.reduce.fmul(float 2.0, <2 x float> %a)
  store volatile float %vector.reduce.fmul, ptr %p
  ret void
}

; CHECK: .entry maths
define void @maths(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %a = load volatile float, ptr %p
  %b = load volatile float, ptr %p
  %acos = call float @llvm.acos(float %a)
  store volatile float %acos, ptr %p
  %asin = call float @llvm.asin(float %a)
  store volatile float %asin, ptr %p
  %atan = call float @llvm.atan(float %a)
  store volatile float %atan, ptr %p
  %cos = call float @llvm.cos(float %a)
  store volatile float %cos, ptr %p
  %cosh = call float @llvm.cosh(float %a)
  store volatile float %cosh, ptr %p
  %exp = call float @llvm.exp(float %a)
  store volatile float %exp, ptr %p
  %exp10 = call float @llvm.exp10(float %a)
  store volatile float %exp10, ptr %p
  %log = call float @llvm.log(float %a)
  store volatile float %log, ptr %p
  %log10 = call float @llvm.log10(float %a)
  store volatile float %log10, ptr %p
  %log2 = call float @llvm.log2(float %a)
  store volatile float %log2, ptr %p
  %sin = call float @llvm.sin(float %a)
  store volatile float %sin, ptr %p
  %sinh = call float @llvm.sinh(float %a)
  store volatile float %sinh, ptr %p
  %tan = call float @llvm.tan(float %a)
  store volatile float %tan, ptr %p
  %tanh = call float @llvm.tanh(float %a)
  store volatile float %tanh, ptr %p
  %atan2 = call float @llvm.atan2(float %a, float %b)
  store volatile float %atan2, ptr %p
  %pow = call float @llvm.pow(float %a, float %b)
  store volatile float %pow, ptr %p
  %powi = call float @llvm.powi(float %a, i32 5)
  store volatile float %powi, ptr %p
  %frexp = call { float, i32 } @llvm.frexp(float %a)
  store volatile { float, i32 } %frexp, ptr %p
  %modf = call { float, float } @llvm.modf(float %a)
  store volatile { float, float } %modf, ptr %p
  %sincos = call { float, float } @llvm.sincos(float %a)
  store volatile { float, float } %sincos, ptr %p
  ret void
}

; CHECK: .entry hints_and_memory
define void @hints_and_memory(ptr %arguments) #90 {
  %variable = alloca i64
  call void @llvm.lifetime.start.p0(i64 -1, ptr %variable)
  %p = load ptr, ptr %arguments
  %size = load volatile i64, ptr %p
  %small = icmp ult i64 %size, 100
  call void @llvm.assume(i1 %small)
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %fixed = call ptr @llvm.invariant.start(i64 8, ptr %p)
  call void @llvm.invariant.end(ptr %fixed, i64 8, ptr %p)
  call void @llvm.prefetch(ptr %p, i32 0, i32 3, i32 1)
  %laundered = call ptr @llvm.launder.invariant.group(ptr %p)
  %stripped = call ptr @llvm.strip.invariant.group(ptr %laundered)
  %aligned = call ptr @llvm.ptrmask(ptr %stripped, i64 -64)
  %likely = call i64 @llvm.expect(i64 %size, i64 8)
  %probable = call i64 @llvm.expect.with.probability(i64 %likely, i64 8, double 0.75)
  call void @llvm.memmove(ptr %aligned, ptr %p, i64 %probable, i1 false)
  call void @llvm.memcpy(ptr %variable, ptr %p, i64 %size, i1 false)
  call void @llvm.memset(ptr %p, i8 1, i64 %size, i1 false)
  call void @llvm.memset.inline(ptr %aligned, i8 2, i64 24, i1 false)
  call void @llvm.memcpy.inline(ptr %p, ptr %variable, i64 7, i1 false)
  call void @llvm.lifetime.end.p0(i64 -1, ptr %variable)
  call void @llvm.debugtrap()
  call void @llvm.trap()
  unreachable
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
