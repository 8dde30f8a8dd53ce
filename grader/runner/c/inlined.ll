; Goes into each file's IR. These run at nearly every line, where a call of runtime.c would cost ten times as much.

%grader.run = type { i32, i32, i64, [256 x i64], [256 x i64] } ; place, exit_code, steps, turns and seen
@grader_run = external global %grader.run
declare void @grader_note(ptr)
declare void @grader_look(i32, i32, i32, ptr, ptr)
declare void @grader_follow(ptr)
declare void @grader_reading(i32, i32)
declare i32 @grader_length(i32)

define internal void @grader.in_given_code() alwaysinline {
  %place = load i32, ptr @grader_run, !nosanitize !{}
  %marked = or i32 %place, GIVEN_CODE
  store i32 %marked, ptr @grader_run, !nosanitize !{}
  ret void
}

define internal i64 @grader.count(ptr %counter) alwaysinline {
  %before = load i64, ptr %counter, !nosanitize !{}
  %after = add i64 %before, 1
  store i64 %after, ptr %counter, !nosanitize !{}
  ret i64 %after
}

define internal i64 @grader.step() alwaysinline {
  %steps = call i64 @grader.count(ptr getelementptr (%grader.run, ptr @grader_run, i32 0, i32 2))
  ret i64 %steps
}

define internal void @grader.use(ptr %flag, ptr %remark) alwaysinline {
  %has_value = load i1, ptr %flag, !nosanitize !{}
  br i1 %has_value, label %done, label %tell
tell:
  call void @grader_note(ptr %remark)
  br label %done
done:
  ret void
}

define internal void @grader.turn(i32 %id, i32 %first, i32 %last, ptr %snapshot) alwaysinline {
  %slot = urem i32 %id, 256
  %steps = call i64 @grader.step()
  %seen = getelementptr %grader.run, ptr @grader_run, i32 0, i32 4, i32 %slot
  store i64 %steps, ptr %seen, !nosanitize !{}
  %counter = getelementptr %grader.run, ptr @grader_run, i32 0, i32 3, i32 %slot
  %turns = call i64 @grader.count(ptr %counter)
  %within = and i64 %turns, 255
  %is_due = icmp ult i64 %within, 3
  br i1 %is_due, label %look, label %done
look:
  %frame = call ptr @llvm.stacksave.p0()
  call void @grader_look(i32 %id, i32 %first, i32 %last, ptr %snapshot, ptr %frame)
  br label %done
done:
  ret void
}
