; The hash table of scev itself, as clang 22 compiles it:
;   clang -O1 -g -fdebug-compilation-dir=. -fno-discard-value-names -Icsrc -S -emit-llvm csrc/base/map.c
; ModuleID = 'csrc/base/map.c'
source_filename = "csrc/base/map.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.MapEntry = type { i64, ptr }

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local i64 @hash_bytes(ptr noundef readonly captures(none) %bytes, i64 noundef %length) local_unnamed_addr #0 !dbg !50 {
entry:
    #dbg_value(ptr %bytes, !54, !DIExpression(), !62)
    #dbg_value(i64 %length, !55, !DIExpression(), !62)
    #dbg_value(ptr %bytes, !56, !DIExpression(), !62)
    #dbg_value(i64 %length, !60, !DIExpression(), !62)
    #dbg_value(i64 0, !61, !DIExpression(), !62)
  %cmp19 = icmp ugt i64 %length, 7, !dbg !63
  br i1 %cmp19, label %for.body, label %for.cond1.preheader, !dbg !66

for.cond1.preheader:                              ; preds = %for.body, %entry
  %length.addr.0.lcssa = phi i64 [ %length, %entry ], [ %sub, %for.body ]
  %next.0.lcssa = phi ptr [ %bytes, %entry ], [ %add.ptr, %for.body ], !dbg !62
  %hash.0.lcssa = phi i64 [ %length, %entry ], [ %xor1.i, %for.body ], !dbg !62
    #dbg_value(i64 0, !61, !DIExpression(), !62)
    #dbg_value(ptr %next.0.lcssa, !56, !DIExpression(), !62)
    #dbg_value(i64 %length.addr.0.lcssa, !55, !DIExpression(), !62)
  %tobool.not25 = icmp eq i64 %length.addr.0.lcssa, 0, !dbg !67
  br i1 %tobool.not25, label %for.end4, label %for.body2, !dbg !69

for.body:                                         ; preds = %entry, %for.body
  %hash.022 = phi i64 [ %xor1.i, %for.body ], [ %length, %entry ]
  %next.021 = phi ptr [ %add.ptr, %for.body ], [ %bytes, %entry ]
  %length.addr.020 = phi i64 [ %sub, %for.body ], [ %length, %entry ]
    #dbg_value(i64 %hash.022, !60, !DIExpression(), !62)
    #dbg_value(ptr %next.021, !56, !DIExpression(), !62)
    #dbg_value(i64 %length.addr.020, !55, !DIExpression(), !62)
  %word.0.copyload = load i64, ptr %next.021, align 1, !dbg !70
    #dbg_value(i64 %word.0.copyload, !61, !DIExpression(), !62)
    #dbg_value(i64 %hash.022, !72, !DIExpression(), !78)
    #dbg_value(i64 %word.0.copyload, !77, !DIExpression(), !78)
  %xor.i = xor i64 %word.0.copyload, %hash.022, !dbg !80
  %mul.i = mul i64 %xor.i, -7046029254386353131, !dbg !81
    #dbg_value(i64 %mul.i, !72, !DIExpression(), !78)
  %shr.i = lshr i64 %mul.i, 32, !dbg !82
  %xor1.i = xor i64 %shr.i, %mul.i, !dbg !83
    #dbg_value(i64 %xor1.i, !60, !DIExpression(), !62)
  %add.ptr = getelementptr inbounds nuw i8, ptr %next.021, i64 8, !dbg !84
    #dbg_value(ptr %add.ptr, !56, !DIExpression(), !62)
  %sub = add i64 %length.addr.020, -8, !dbg !85
    #dbg_value(i64 %sub, !55, !DIExpression(), !62)
  %cmp = icmp ugt i64 %sub, 7, !dbg !86
  br i1 %cmp, label %for.body, label %for.cond1.preheader, !dbg !87, !llvm.loop !88

for.body2:                                        ; preds = %for.cond1.preheader, %for.body2
  %word.028 = phi i64 [ %or, %for.body2 ], [ 0, %for.cond1.preheader ]
  %next.127 = phi ptr [ %incdec.ptr, %for.body2 ], [ %next.0.lcssa, %for.cond1.preheader ]
  %length.addr.126 = phi i64 [ %dec, %for.body2 ], [ %length.addr.0.lcssa, %for.cond1.preheader ]
    #dbg_value(i64 %word.028, !61, !DIExpression(), !62)
    #dbg_value(ptr %next.127, !56, !DIExpression(), !62)
    #dbg_value(i64 %length.addr.126, !55, !DIExpression(), !62)
  %shl = shl i64 %word.028, 8, !dbg !93
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %next.127, i64 1, !dbg !95
    #dbg_value(ptr %incdec.ptr, !56, !DIExpression(), !62)
  %0 = load i8, ptr %next.127, align 1, !dbg !96, !tbaa !97
  %conv = zext i8 %0 to i64, !dbg !96
  %or = or disjoint i64 %shl, %conv, !dbg !98
    #dbg_value(i64 %or, !61, !DIExpression(), !62)
  %dec = add nsw i64 %length.addr.126, -1, !dbg !99
    #dbg_value(i64 %dec, !55, !DIExpression(), !62)
  %tobool.not = icmp eq i64 %dec, 0, !dbg !100
  br i1 %tobool.not, label %for.end4.loopexit, label %for.body2, !dbg !101, !llvm.loop !102

for.end4.loopexit:                                ; preds = %for.body2
  %1 = xor i64 %or, %hash.0.lcssa, !dbg !105
  br label %for.end4, !dbg !105

for.end4:                                         ; preds = %for.end4.loopexit, %for.cond1.preheader
  %word.0.lcssa = phi i64 [ %hash.0.lcssa, %for.cond1.preheader ], [ %1, %for.end4.loopexit ], !dbg !107
    #dbg_value(i64 %hash.0.lcssa, !72, !DIExpression(), !108)
    #dbg_value(i64 %word.0.lcssa, !77, !DIExpression(), !108)
  %mul.i16 = mul i64 %word.0.lcssa, -7046029254386353131, !dbg !109
    #dbg_value(i64 %mul.i16, !72, !DIExpression(), !108)
  %shr.i17 = lshr i64 %mul.i16, 32, !dbg !110
  %xor1.i18 = xor i64 %shr.i17, %mul.i16, !dbg !111
  ret i64 %xor1.i18, !dbg !112
}

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

; Function Attrs: nofree norecurse nosync nounwind memory(read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local ptr @map_get_word(ptr noundef readonly captures(none) %map, i64 noundef %key) local_unnamed_addr #2 !dbg !113 {
entry:
    #dbg_value(ptr %map, !125, !DIExpression(), !127)
    #dbg_value(i64 %key, !126, !DIExpression(), !127)
  %count = getelementptr inbounds nuw i8, ptr %map, i64 8, !dbg !128
  %0 = load i32, ptr %count, align 8, !dbg !128, !tbaa !129
  %tobool.not = icmp eq i32 %0, 0, !dbg !133
  br i1 %tobool.not, label %cond.end, label %cond.true, !dbg !134

cond.true:                                        ; preds = %entry
    #dbg_value(ptr %map, !135, !DIExpression(), !143)
    #dbg_value(i64 %key, !140, !DIExpression(), !143)
  %capacity.i = getelementptr inbounds nuw i8, ptr %map, i64 12, !dbg !145
  %1 = load i32, ptr %capacity.i, align 4, !dbg !145, !tbaa !146
  %sub.i = add i32 %1, -1, !dbg !147
    #dbg_value(i32 %sub.i, !141, !DIExpression(), !143)
    #dbg_value(i64 0, !72, !DIExpression(), !148)
    #dbg_value(i64 %key, !77, !DIExpression(), !148)
  %mul.i.i = mul i64 %key, -7046029254386353131, !dbg !150
    #dbg_value(i64 %mul.i.i, !72, !DIExpression(), !148)
  %shr.i.i = lshr i64 %mul.i.i, 32, !dbg !151
  %xor1.i.i = xor i64 %shr.i.i, %mul.i.i, !dbg !152
  %conv.i = trunc i64 %xor1.i.i to i32, !dbg !153
  %and.i = and i32 %sub.i, %conv.i, !dbg !154
    #dbg_value(i32 %and.i, !142, !DIExpression(), !143)
  %2 = load ptr, ptr %map, align 8, !tbaa !155
    #dbg_value(i32 %and.i, !142, !DIExpression(), !143)
  %idxprom19.i = zext i32 %and.i to i64, !dbg !156
  %arrayidx20.i = getelementptr inbounds nuw %struct.MapEntry, ptr %2, i64 %idxprom19.i, !dbg !156
  %3 = load i64, ptr %arrayidx20.i, align 8, !dbg !157, !tbaa !158
  %tobool.not21.i = icmp eq i64 %3, 0, !dbg !161
  %cmp.not22.i = icmp eq i64 %3, %key
  %or.cond23.i = or i1 %tobool.not21.i, %cmp.not22.i, !dbg !162
  br i1 %or.cond23.i, label %find.exit, label %while.body.i, !dbg !162

while.body.i:                                     ; preds = %cond.true, %while.body.i
  %index.024.i = phi i32 [ %and7.i, %while.body.i ], [ %and.i, %cond.true ]
    #dbg_value(i32 %index.024.i, !142, !DIExpression(), !143)
  %add.i = add i32 %index.024.i, 1, !dbg !163
  %and7.i = and i32 %add.i, %sub.i, !dbg !164
    #dbg_value(i32 %and7.i, !142, !DIExpression(), !143)
  %idxprom.i = zext i32 %and7.i to i64, !dbg !156
  %arrayidx.i = getelementptr inbounds nuw %struct.MapEntry, ptr %2, i64 %idxprom.i, !dbg !156
  %4 = load i64, ptr %arrayidx.i, align 8, !dbg !157, !tbaa !158
  %tobool.not.i = icmp eq i64 %4, 0, !dbg !165
  %cmp.not.i = icmp eq i64 %4, %key
  %or.cond.i = or i1 %tobool.not.i, %cmp.not.i, !dbg !166
  br i1 %or.cond.i, label %find.exit, label %while.body.i, !dbg !166, !llvm.loop !167

find.exit:                                        ; preds = %while.body.i, %cond.true
  %5 = phi i64 [ %idxprom19.i, %cond.true ], [ %idxprom.i, %while.body.i ], !dbg !156
  %6 = getelementptr inbounds nuw %struct.MapEntry, ptr %2, i64 %5, !dbg !156
  %value = getelementptr inbounds nuw i8, ptr %6, i64 8, !dbg !170
  %7 = load ptr, ptr %value, align 8, !dbg !170, !tbaa !171
  br label %cond.end, !dbg !172

cond.end:                                         ; preds = %entry, %find.exit
  %cond = phi ptr [ %7, %find.exit ], [ null, %entry ], !dbg !173
  ret ptr %cond, !dbg !174
}

; Function Attrs: nounwind uwtable
define dso_local void @map_put_word(ptr noundef %arena, ptr noundef captures(none) %map, i64 noundef %key, ptr noundef %value) local_unnamed_addr #3 !dbg !175 {
entry:
    #dbg_value(ptr %arena, !219, !DIExpression(), !224)
    #dbg_value(ptr %map, !220, !DIExpression(), !224)
    #dbg_value(i64 %key, !221, !DIExpression(), !224)
    #dbg_value(ptr %value, !222, !DIExpression(), !224)
  %count = getelementptr inbounds nuw i8, ptr %map, i64 8, !dbg !225
  %0 = load i32, ptr %count, align 8, !dbg !225, !tbaa !129
  %capacity = getelementptr inbounds nuw i8, ptr %map, i64 12, !dbg !227
  %1 = load i32, ptr %capacity, align 4, !dbg !227, !tbaa !146
  %div12 = lshr i32 %1, 1, !dbg !228
  %cmp.not = icmp ult i32 %0, %div12, !dbg !229
  br i1 %cmp.not, label %if.end, label %if.then, !dbg !230

if.then:                                          ; preds = %entry
    #dbg_value(ptr poison, !135, !DIExpression(), !231)
    #dbg_value(ptr %arena, !240, !DIExpression(), !246)
    #dbg_value(ptr %map, !241, !DIExpression(), !246)
  %tobool.not.i = icmp eq i32 %1, 0, !dbg !247
  %cmp.i = icmp ult i32 %1, 256, !dbg !248
  %2 = select i1 %cmp.i, i32 2, i32 1, !dbg !248
  %mul.i = shl i32 %1, %2, !dbg !248
  %cond4.i = select i1 %tobool.not.i, i32 16, i32 %mul.i, !dbg !248
    #dbg_value(i32 %cond4.i, !242, !DIExpression(), !246)
  %conv.i = zext i32 %cond4.i to i64, !dbg !249
  %mul5.i = shl nuw nsw i64 %conv.i, 4, !dbg !249
    #dbg_value(ptr %arena, !250, !DIExpression(), !256)
    #dbg_value(i64 %mul5.i, !255, !DIExpression(), !256)
    #dbg_value(ptr %arena, !258, !DIExpression(), !264)
    #dbg_value(i64 %mul5.i, !261, !DIExpression(), !264)
    #dbg_value(i64 %mul5.i, !262, !DIExpression(), !264)
  %room.i.i = getelementptr inbounds nuw i8, ptr %arena, i64 32, !dbg !266
  %3 = load i64, ptr %room.i.i, align 8, !dbg !266, !tbaa !268
  %cmp.not.i.i = icmp ult i64 %mul5.i, %3, !dbg !273
  br i1 %cmp.not.i.i, label %arena_allocate.exit.i, label %if.then.i.i, !dbg !274

if.then.i.i:                                      ; preds = %if.then
  tail call void @arena_add_chunk(ptr noundef %arena, i64 noundef %mul5.i) #7, !dbg !275
  br label %arena_allocate.exit.i, !dbg !275

arena_allocate.exit.i:                            ; preds = %if.then.i.i, %if.then
  %next.i.i = getelementptr inbounds nuw i8, ptr %arena, i64 24, !dbg !276
  %4 = load ptr, ptr %next.i.i, align 8, !dbg !277, !tbaa !278
    #dbg_value(ptr %4, !263, !DIExpression(), !264)
  %add.ptr.i.i = getelementptr inbounds nuw i8, ptr %4, i64 %mul5.i, !dbg !279
  store ptr %add.ptr.i.i, ptr %next.i.i, align 8, !dbg !280, !tbaa !278
  %5 = load i64, ptr %room.i.i, align 8, !dbg !281, !tbaa !268
  %sub3.i.i = sub i64 %5, %mul5.i, !dbg !282
  store i64 %sub3.i.i, ptr %room.i.i, align 8, !dbg !283, !tbaa !268
  tail call void @llvm.memset.p0.i64(ptr align 1 %4, i8 0, i64 range(i64 0, 68719476721) %mul5.i, i1 false), !dbg !284
    #dbg_value(ptr %4, !243, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !246)
  %6 = load i32, ptr %count, align 8, !dbg !285, !tbaa !129
    #dbg_value(i32 %6, !243, !DIExpression(DW_OP_LLVM_fragment, 64, 32), !246)
    #dbg_value(i32 %cond4.i, !243, !DIExpression(DW_OP_LLVM_fragment, 96, 32), !246)
    #dbg_value(i32 0, !244, !DIExpression(), !286)
  %7 = load i32, ptr %capacity, align 4, !dbg !287, !tbaa !146
  %cmp938.not.i = icmp eq i32 %7, 0, !dbg !288
  br i1 %cmp938.not.i, label %grow.exit, label %for.body.lr.ph.i, !dbg !289

for.body.lr.ph.i:                                 ; preds = %arena_allocate.exit.i
  %sub.i35.i = add i32 %cond4.i, -1
  br label %for.body.i, !dbg !289

for.body.i:                                       ; preds = %for.inc.i, %for.body.lr.ph.i
  %indvars.iv.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %indvars.iv.next.i, %for.inc.i ]
    #dbg_value(i64 %indvars.iv.i, !244, !DIExpression(), !286)
  %8 = load ptr, ptr %map, align 8, !dbg !290, !tbaa !155
  %arrayidx.i = getelementptr inbounds nuw %struct.MapEntry, ptr %8, i64 %indvars.iv.i, !dbg !291
  %9 = load i64, ptr %arrayidx.i, align 8, !dbg !292, !tbaa !158
  %tobool12.not.i = icmp eq i64 %9, 0, !dbg !293
  br i1 %tobool12.not.i, label %for.inc.i, label %if.then.i, !dbg !294

if.then.i:                                        ; preds = %for.body.i
    #dbg_value(ptr undef, !135, !DIExpression(), !231)
    #dbg_value(i64 %9, !140, !DIExpression(), !231)
    #dbg_value(i32 %sub.i35.i, !141, !DIExpression(), !231)
    #dbg_value(i64 0, !72, !DIExpression(), !295)
    #dbg_value(i64 %9, !77, !DIExpression(), !295)
  %mul.i.i.i = mul i64 %9, -7046029254386353131, !dbg !297
    #dbg_value(i64 %mul.i.i.i, !72, !DIExpression(), !295)
  %shr.i.i.i = lshr i64 %mul.i.i.i, 32, !dbg !298
  %xor1.i.i.i = xor i64 %shr.i.i.i, %mul.i.i.i, !dbg !299
  %conv.i.i = trunc i64 %xor1.i.i.i to i32, !dbg !300
  %and.i36.i = and i32 %sub.i35.i, %conv.i.i, !dbg !301
    #dbg_value(i32 %and.i36.i, !142, !DIExpression(), !231)
  %idxprom19.i.i = zext i32 %and.i36.i to i64, !dbg !302
  %arrayidx20.i.i = getelementptr inbounds nuw %struct.MapEntry, ptr %4, i64 %idxprom19.i.i, !dbg !302
  %10 = load i64, ptr %arrayidx20.i.i, align 8, !dbg !303, !tbaa !158
  %tobool.not21.i.i = icmp eq i64 %10, 0, !dbg !304
  %cmp.not22.i.i = icmp eq i64 %10, %9
  %or.cond23.i.i = or i1 %tobool.not21.i.i, %cmp.not22.i.i, !dbg !305
  br i1 %or.cond23.i.i, label %find.exit.i, label %while.body.i.i, !dbg !305

while.body.i.i:                                   ; preds = %if.then.i, %while.body.i.i
  %index.024.i.i = phi i32 [ %and7.i.i, %while.body.i.i ], [ %and.i36.i, %if.then.i ]
    #dbg_value(i32 %index.024.i.i, !142, !DIExpression(), !231)
  %add.i.i = add i32 %index.024.i.i, 1, !dbg !306
  %and7.i.i = and i32 %add.i.i, %sub.i35.i, !dbg !307
    #dbg_value(i32 %and7.i.i, !142, !DIExpression(), !231)
  %idxprom.i.i = zext i32 %and7.i.i to i64, !dbg !302
  %arrayidx.i.i = getelementptr inbounds nuw %struct.MapEntry, ptr %4, i64 %idxprom.i.i, !dbg !302
  %11 = load i64, ptr %arrayidx.i.i, align 8, !dbg !303, !tbaa !158
  %tobool.not.i.i = icmp eq i64 %11, 0, !dbg !308
  %cmp.not.i37.i = icmp eq i64 %11, %9
  %or.cond.i.i = or i1 %tobool.not.i.i, %cmp.not.i37.i, !dbg !309
  br i1 %or.cond.i.i, label %find.exit.i, label %while.body.i.i, !dbg !309, !llvm.loop !310

find.exit.i:                                      ; preds = %while.body.i.i, %if.then.i
  %arrayidx.lcssa.i.i = phi ptr [ %arrayidx20.i.i, %if.then.i ], [ %arrayidx.i.i, %while.body.i.i ], !dbg !302
  tail call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %arrayidx.lcssa.i.i, ptr noundef nonnull align 8 dereferenceable(16) %arrayidx.i, i64 16, i1 false), !dbg !313, !tbaa.struct !314
  br label %for.inc.i, !dbg !317

for.inc.i:                                        ; preds = %find.exit.i, %for.body.i
  %indvars.iv.next.i = add nuw nsw i64 %indvars.iv.i, 1, !dbg !318
    #dbg_value(i64 %indvars.iv.next.i, !244, !DIExpression(), !286)
  %12 = load i32, ptr %capacity, align 4, !dbg !287, !tbaa !146
  %13 = zext i32 %12 to i64, !dbg !319
  %cmp9.i = icmp samesign ult i64 %indvars.iv.next.i, %13, !dbg !319
  br i1 %cmp9.i, label %for.body.i, label %grow.exit, !dbg !320, !llvm.loop !321

grow.exit:                                        ; preds = %for.inc.i, %arena_allocate.exit.i
  store ptr %4, ptr %map, align 8, !dbg !324, !tbaa !325
  store i32 %6, ptr %count, align 8, !dbg !324, !tbaa !46
  store i32 %cond4.i, ptr %capacity, align 4, !dbg !324, !tbaa !46
  br label %if.end, !dbg !326

if.end:                                           ; preds = %grow.exit, %entry
    #dbg_value(ptr %map, !135, !DIExpression(), !327)
    #dbg_value(i64 %key, !140, !DIExpression(), !327)
  %14 = load i32, ptr %capacity, align 4, !dbg !329, !tbaa !146
  %sub.i = add i32 %14, -1, !dbg !330
    #dbg_value(i32 %sub.i, !141, !DIExpression(), !327)
    #dbg_value(i64 0, !72, !DIExpression(), !331)
    #dbg_value(i64 %key, !77, !DIExpression(), !331)
  %mul.i.i = mul i64 %key, -7046029254386353131, !dbg !333
    #dbg_value(i64 %mul.i.i, !72, !DIExpression(), !331)
  %shr.i.i = lshr i64 %mul.i.i, 32, !dbg !334
  %xor1.i.i = xor i64 %shr.i.i, %mul.i.i, !dbg !335
  %conv.i13 = trunc i64 %xor1.i.i to i32, !dbg !336
  %and.i = and i32 %sub.i, %conv.i13, !dbg !337
    #dbg_value(i32 %and.i, !142, !DIExpression(), !327)
  %15 = load ptr, ptr %map, align 8, !tbaa !155
    #dbg_value(i32 %and.i, !142, !DIExpression(), !327)
  %idxprom19.i = zext i32 %and.i to i64, !dbg !338
  %arrayidx20.i = getelementptr inbounds nuw %struct.MapEntry, ptr %15, i64 %idxprom19.i, !dbg !338
  %16 = load i64, ptr %arrayidx20.i, align 8, !dbg !339, !tbaa !158
  %tobool.not21.i = icmp eq i64 %16, 0, !dbg !340
  %cmp.not22.i = icmp eq i64 %16, %key
  %or.cond23.i = or i1 %tobool.not21.i, %cmp.not22.i, !dbg !341
  br i1 %or.cond23.i, label %find.exit, label %while.body.i, !dbg !341

while.body.i:                                     ; preds = %if.end, %while.body.i
  %index.024.i = phi i32 [ %and7.i, %while.body.i ], [ %and.i, %if.end ]
    #dbg_value(i32 %index.024.i, !142, !DIExpression(), !327)
  %add.i = add i32 %index.024.i, 1, !dbg !342
  %and7.i = and i32 %add.i, %sub.i, !dbg !343
    #dbg_value(i32 %and7.i, !142, !DIExpression(), !327)
  %idxprom.i = zext i32 %and7.i to i64, !dbg !338
  %arrayidx.i14 = getelementptr inbounds nuw %struct.MapEntry, ptr %15, i64 %idxprom.i, !dbg !338
  %17 = load i64, ptr %arrayidx.i14, align 8, !dbg !339, !tbaa !158
  %tobool.not.i15 = icmp eq i64 %17, 0, !dbg !344
  %cmp.not.i = icmp eq i64 %17, %key
  %or.cond.i = or i1 %tobool.not.i15, %cmp.not.i, !dbg !345
  br i1 %or.cond.i, label %find.exit, label %while.body.i, !dbg !345, !llvm.loop !346

find.exit:                                        ; preds = %while.body.i, %if.end
  %arrayidx.lcssa.i = phi ptr [ %arrayidx20.i, %if.end ], [ %arrayidx.i14, %while.body.i ], !dbg !338
    #dbg_value(ptr %arrayidx.lcssa.i, !223, !DIExpression(), !224)
  %18 = load i64, ptr %arrayidx.lcssa.i, align 8, !dbg !349, !tbaa !158
  %tobool.not = icmp eq i64 %18, 0, !dbg !350
  %lnot.ext = zext i1 %tobool.not to i32, !dbg !350
  %19 = load i32, ptr %count, align 8, !dbg !351, !tbaa !129
  %add = add i32 %19, %lnot.ext, !dbg !352
  store i32 %add, ptr %count, align 8, !dbg !353, !tbaa !129
  store i64 %key, ptr %arrayidx.lcssa.i, align 8, !dbg !354, !tbaa !315
  %.compoundliteral.sroa.2.0..sroa_idx = getelementptr inbounds nuw i8, ptr %arrayidx.lcssa.i, i64 8, !dbg !354
  store ptr %value, ptr %.compoundliteral.sroa.2.0..sroa_idx, align 8, !dbg !354, !tbaa !316
  ret void, !dbg !355
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(write, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local void @map_clear(ptr noundef captures(none) %map) local_unnamed_addr #4 !dbg !356 {
entry:
    #dbg_value(ptr %map, !360, !DIExpression(), !361)
  %count = getelementptr inbounds nuw i8, ptr %map, i64 8, !dbg !362
  %0 = load i32, ptr %count, align 8, !dbg !362, !tbaa !129
  %tobool.not = icmp eq i32 %0, 0, !dbg !364
  br i1 %tobool.not, label %if.end, label %if.then, !dbg !365

if.then:                                          ; preds = %entry
  %1 = load ptr, ptr %map, align 8, !dbg !366, !tbaa !155
  %capacity = getelementptr inbounds nuw i8, ptr %map, i64 12, !dbg !367
  %2 = load i32, ptr %capacity, align 4, !dbg !367, !tbaa !146
  %conv = zext i32 %2 to i64, !dbg !368
  %mul = shl nuw nsw i64 %conv, 4, !dbg !369
  tail call void @llvm.memset.p0.i64(ptr align 8 %1, i8 0, i64 %mul, i1 false), !dbg !370
  br label %if.end, !dbg !371

if.end:                                           ; preds = %if.then, %entry
  store i32 0, ptr %count, align 8, !dbg !372, !tbaa !129
  ret void, !dbg !373
}

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #5

declare !dbg !374 void @arena_add_chunk(ptr noundef, i64 noundef) local_unnamed_addr #6

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nofree norecurse nosync nounwind memory(read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { mustprogress nofree norecurse nosync nounwind willreturn memory(write, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #6 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!38, !39, !40, !41, !42, !43, !44}
!llvm.ident = !{!45}
!llvm.errno.tbaa = !{!46}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !2, retainedTypes: !19, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "csrc/base/map.c", directory: ".", checksumkind: CSK_MD5, checksum: "fecaaa6cf7d7e8cce69ede616f931dac")
!2 = !{!3, !11, !15}
!3 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "Failure", file: !4, line: 13, baseType: !5, size: 32, elements: !6)
!4 = !DIFile(filename: "csrc/base/host.h", directory: ".", checksumkind: CSK_MD5, checksum: "5b40531921049b5c4e979ca9a8d2adc8")
!5 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!6 = !{!7, !8, !9, !10}
!7 = !DIEnumerator(name: "FAILURE_MEMORY", value: 0)
!8 = !DIEnumerator(name: "FAILURE_INTERRUPTED", value: 1)
!9 = !DIEnumerator(name: "FAILURE_LIMIT", value: 2)
!10 = !DIEnumerator(name: "FAILURE_INTERNAL", value: 3)
!11 = !DICompositeType(tag: DW_TAG_enumeration_type, file: !1, line: 3, baseType: !5, size: 32, elements: !12)
!12 = !{!13, !14}
!13 = !DIEnumerator(name: "FIRST_CAPACITY", value: 16)
!14 = !DIEnumerator(name: "SMALL_CAPACITY", value: 256)
!15 = !DICompositeType(tag: DW_TAG_enumeration_type, file: !16, line: 26, baseType: !5, size: 32, elements: !17)
!16 = !DIFile(filename: "csrc/base/arena.h", directory: ".", checksumkind: CSK_MD5, checksum: "c86969326d1514f6da6af0857e4ca8e2")
!17 = !{!18}
!18 = !DIEnumerator(name: "ARENA_ALIGNMENT", value: 8)
!19 = !{!20, !24, !36}
!20 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint32_t", file: !21, line: 26, baseType: !22)
!21 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/stdint-uintn.h", directory: "", checksumkind: CSK_MD5, checksum: "2bf2ae53c58c01b1a1b9383b5195125c")
!22 = !DIDerivedType(tag: DW_TAG_typedef, name: "__uint32_t", file: !23, line: 42, baseType: !5)
!23 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/types.h", directory: "", checksumkind: CSK_MD5, checksum: "d108b5f93a74c50510d7d9bc0ab36df9")
!24 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !25, size: 64)
!25 = !DIDerivedType(tag: DW_TAG_typedef, name: "MapEntry", file: !26, line: 10, baseType: !27)
!26 = !DIFile(filename: "csrc/base/map.h", directory: ".", checksumkind: CSK_MD5, checksum: "83b50aab90267c49324efecf9eae4dc1")
!27 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "MapEntry", file: !26, line: 7, size: 128, elements: !28)
!28 = !{!29, !33}
!29 = !DIDerivedType(tag: DW_TAG_member, name: "key", scope: !27, file: !26, line: 8, baseType: !30, size: 64)
!30 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint64_t", file: !21, line: 27, baseType: !31)
!31 = !DIDerivedType(tag: DW_TAG_typedef, name: "__uint64_t", file: !23, line: 45, baseType: !32)
!32 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!33 = !DIDerivedType(tag: DW_TAG_member, name: "value", scope: !27, file: !26, line: 9, baseType: !34, size: 64, offset: 64)
!34 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !35, size: 64)
!35 = !DIDerivedType(tag: DW_TAG_const_type, baseType: null)
!36 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !37, line: 18, baseType: !32)
!37 = !DIFile(filename: "/usr/lib/llvm-22/lib/clang/22/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!38 = !{i32 7, !"Dwarf Version", i32 5}
!39 = !{i32 2, !"Debug Info Version", i32 3}
!40 = !{i32 1, !"wchar_size", i32 4}
!41 = !{i32 8, !"PIC Level", i32 2}
!42 = !{i32 7, !"PIE Level", i32 2}
!43 = !{i32 7, !"uwtable", i32 2}
!44 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!45 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!46 = !{!47, !47, i64 0}
!47 = !{!"int", !48, i64 0}
!48 = !{!"omnipotent char", !49, i64 0}
!49 = !{!"Simple C/C++ TBAA"}
!50 = distinct !DISubprogram(name: "hash_bytes", scope: !1, file: !1, line: 5, type: !51, scopeLine: 5, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !53, keyInstructions: true)
!51 = !DISubroutineType(types: !52)
!52 = !{!30, !34, !36}
!53 = !{!54, !55, !56, !60, !61}
!54 = !DILocalVariable(name: "bytes", arg: 1, scope: !50, file: !1, line: 5, type: !34)
!55 = !DILocalVariable(name: "length", arg: 2, scope: !50, file: !1, line: 5, type: !36)
!56 = !DILocalVariable(name: "next", scope: !50, file: !1, line: 6, type: !57)
!57 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !58, size: 64)
!58 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !59)
!59 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned_char)
!60 = !DILocalVariable(name: "hash", scope: !50, file: !1, line: 7, type: !30)
!61 = !DILocalVariable(name: "word", scope: !50, file: !1, line: 8, type: !30)
!62 = !DILocation(line: 0, scope: !50)
!63 = !DILocation(line: 9, column: 17, scope: !64, atomGroup: 20, atomRank: 1)
!64 = distinct !DILexicalBlock(scope: !65, file: !1, line: 9, column: 3)
!65 = distinct !DILexicalBlock(scope: !50, file: !1, line: 9, column: 3)
!66 = !DILocation(line: 9, column: 3, scope: !65, atomGroup: 21, atomRank: 1)
!67 = !DILocation(line: 13, column: 3, scope: !68, atomGroup: 22, atomRank: 1)
!68 = distinct !DILexicalBlock(scope: !50, file: !1, line: 13, column: 3)
!69 = !DILocation(line: 13, column: 3, scope: !68, atomGroup: 23, atomRank: 1)
!70 = !DILocation(line: 10, column: 5, scope: !71, atomGroup: 6, atomRank: 1)
!71 = distinct !DILexicalBlock(scope: !64, file: !1, line: 9, column: 77)
!72 = !DILocalVariable(name: "hash", arg: 1, scope: !73, file: !26, line: 17, type: !30)
!73 = distinct !DISubprogram(name: "hash_mix", scope: !26, file: !26, line: 17, type: !74, scopeLine: 17, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !76, keyInstructions: true)
!74 = !DISubroutineType(types: !75)
!75 = !{!30, !30, !30}
!76 = !{!72, !77}
!77 = !DILocalVariable(name: "word", arg: 2, scope: !73, file: !26, line: 17, type: !30)
!78 = !DILocation(line: 0, scope: !73, inlinedAt: !79)
!79 = distinct !DILocation(line: 11, column: 12, scope: !71)
!80 = !DILocation(line: 18, column: 16, scope: !73, inlinedAt: !79)
!81 = !DILocation(line: 18, column: 24, scope: !73, inlinedAt: !79, atomGroup: 1, atomRank: 2)
!82 = !DILocation(line: 19, column: 23, scope: !73, inlinedAt: !79)
!83 = !DILocation(line: 19, column: 15, scope: !73, inlinedAt: !79, atomGroup: 2, atomRank: 2)
!84 = !DILocation(line: 9, column: 38, scope: !64, atomGroup: 8, atomRank: 2)
!85 = !DILocation(line: 9, column: 61, scope: !64, atomGroup: 9, atomRank: 2)
!86 = !DILocation(line: 9, column: 17, scope: !64, atomGroup: 4, atomRank: 1)
!87 = !DILocation(line: 9, column: 3, scope: !65, atomGroup: 5, atomRank: 1)
!88 = distinct !{!88, !89, !90, !91, !92}
!89 = !DILocation(line: 9, column: 3, scope: !65)
!90 = !DILocation(line: 12, column: 3, scope: !65)
!91 = !{!"llvm.loop.mustprogress"}
!92 = !{!"llvm.loop.unroll.disable"}
!93 = !DILocation(line: 14, column: 17, scope: !94)
!94 = distinct !DILexicalBlock(scope: !68, file: !1, line: 13, column: 3)
!95 = !DILocation(line: 14, column: 29, scope: !94, atomGroup: 15, atomRank: 2)
!96 = !DILocation(line: 14, column: 24, scope: !94)
!97 = !{!48, !48, i64 0}
!98 = !DILocation(line: 14, column: 22, scope: !94, atomGroup: 14, atomRank: 2)
!99 = !DILocation(line: 13, column: 32, scope: !94, atomGroup: 16, atomRank: 2)
!100 = !DILocation(line: 13, column: 3, scope: !68, atomGroup: 12, atomRank: 1)
!101 = !DILocation(line: 13, column: 3, scope: !68, atomGroup: 13, atomRank: 1)
!102 = distinct !{!102, !103, !104, !91, !92}
!103 = !DILocation(line: 13, column: 3, scope: !68)
!104 = !DILocation(line: 14, column: 29, scope: !68)
!105 = !DILocation(line: 18, column: 16, scope: !73, inlinedAt: !106)
!106 = distinct !DILocation(line: 15, column: 10, scope: !50)
!107 = !DILocation(line: 0, scope: !68)
!108 = !DILocation(line: 0, scope: !73, inlinedAt: !106)
!109 = !DILocation(line: 18, column: 24, scope: !73, inlinedAt: !106, atomGroup: 1, atomRank: 2)
!110 = !DILocation(line: 19, column: 23, scope: !73, inlinedAt: !106)
!111 = !DILocation(line: 19, column: 15, scope: !73, inlinedAt: !106, atomGroup: 2, atomRank: 2)
!112 = !DILocation(line: 15, column: 3, scope: !50, atomGroup: 19, atomRank: 1)
!113 = distinct !DISubprogram(name: "map_get_word", scope: !1, file: !1, line: 27, type: !114, scopeLine: 27, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !124, keyInstructions: true)
!114 = !DISubroutineType(types: !115)
!115 = !{!34, !116, !30}
!116 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !117, size: 64)
!117 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !118)
!118 = !DIDerivedType(tag: DW_TAG_typedef, name: "Map", file: !26, line: 15, baseType: !119)
!119 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Map", file: !26, line: 12, size: 128, elements: !120)
!120 = !{!121, !122, !123}
!121 = !DIDerivedType(tag: DW_TAG_member, name: "entries", scope: !119, file: !26, line: 13, baseType: !24, size: 64)
!122 = !DIDerivedType(tag: DW_TAG_member, name: "count", scope: !119, file: !26, line: 14, baseType: !20, size: 32, offset: 64)
!123 = !DIDerivedType(tag: DW_TAG_member, name: "capacity", scope: !119, file: !26, line: 14, baseType: !20, size: 32, offset: 96)
!124 = !{!125, !126}
!125 = !DILocalVariable(name: "map", arg: 1, scope: !113, file: !1, line: 27, type: !116)
!126 = !DILocalVariable(name: "key", arg: 2, scope: !113, file: !1, line: 27, type: !30)
!127 = !DILocation(line: 0, scope: !113)
!128 = !DILocation(line: 28, column: 15, scope: !113)
!129 = !{!130, !47, i64 8}
!130 = !{!"Map", !131, i64 0, !47, i64 8, !47, i64 12}
!131 = !{!"p1 _ZTS8MapEntry", !132, i64 0}
!132 = !{!"any pointer", !48, i64 0}
!133 = !DILocation(line: 28, column: 10, scope: !113, atomGroup: 2, atomRank: 2)
!134 = !DILocation(line: 28, column: 10, scope: !113, atomGroup: 2, atomRank: 1)
!135 = !DILocalVariable(name: "map", arg: 1, scope: !136, file: !1, line: 19, type: !116)
!136 = distinct !DISubprogram(name: "find", scope: !1, file: !1, line: 19, type: !137, scopeLine: 19, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !139, keyInstructions: true)
!137 = !DISubroutineType(types: !138)
!138 = !{!24, !116, !30}
!139 = !{!135, !140, !141, !142}
!140 = !DILocalVariable(name: "key", arg: 2, scope: !136, file: !1, line: 19, type: !30)
!141 = !DILocalVariable(name: "mask", scope: !136, file: !1, line: 20, type: !20)
!142 = !DILocalVariable(name: "index", scope: !136, file: !1, line: 21, type: !20)
!143 = !DILocation(line: 0, scope: !136, inlinedAt: !144)
!144 = distinct !DILocation(line: 28, column: 23, scope: !113)
!145 = !DILocation(line: 20, column: 24, scope: !136, inlinedAt: !144)
!146 = !{!130, !47, i64 12}
!147 = !DILocation(line: 20, column: 33, scope: !136, inlinedAt: !144, atomGroup: 1, atomRank: 2)
!148 = !DILocation(line: 0, scope: !73, inlinedAt: !149)
!149 = distinct !DILocation(line: 21, column: 30, scope: !136, inlinedAt: !144)
!150 = !DILocation(line: 18, column: 24, scope: !73, inlinedAt: !149, atomGroup: 1, atomRank: 2)
!151 = !DILocation(line: 19, column: 23, scope: !73, inlinedAt: !149)
!152 = !DILocation(line: 19, column: 15, scope: !73, inlinedAt: !149, atomGroup: 2, atomRank: 2)
!153 = !DILocation(line: 21, column: 20, scope: !136, inlinedAt: !144)
!154 = !DILocation(line: 21, column: 47, scope: !136, inlinedAt: !144, atomGroup: 2, atomRank: 2)
!155 = !{!130, !131, i64 0}
!156 = !DILocation(line: 22, column: 10, scope: !136, inlinedAt: !144)
!157 = !DILocation(line: 22, column: 30, scope: !136, inlinedAt: !144)
!158 = !{!159, !160, i64 0}
!159 = !{!"MapEntry", !160, i64 0, !132, i64 8}
!160 = !{!"long", !48, i64 0}
!161 = !DILocation(line: 22, column: 10, scope: !136, inlinedAt: !144, atomGroup: 24, atomRank: 2)
!162 = !DILocation(line: 22, column: 34, scope: !136, inlinedAt: !144, atomGroup: 24, atomRank: 1)
!163 = !DILocation(line: 23, column: 20, scope: !136, inlinedAt: !144)
!164 = !DILocation(line: 23, column: 25, scope: !136, inlinedAt: !144, atomGroup: 5, atomRank: 2)
!165 = !DILocation(line: 22, column: 10, scope: !136, inlinedAt: !144, atomGroup: 3, atomRank: 2)
!166 = !DILocation(line: 22, column: 34, scope: !136, inlinedAt: !144, atomGroup: 3, atomRank: 1)
!167 = distinct !{!167, !168, !169, !91, !92}
!168 = !DILocation(line: 22, column: 3, scope: !136, inlinedAt: !144)
!169 = !DILocation(line: 23, column: 27, scope: !136, inlinedAt: !144)
!170 = !DILocation(line: 28, column: 39, scope: !113)
!171 = !{!159, !132, i64 8}
!172 = !DILocation(line: 28, column: 10, scope: !113)
!173 = !DILocation(line: 28, column: 10, scope: !113, atomGroup: 1, atomRank: 2)
!174 = !DILocation(line: 28, column: 3, scope: !113, atomGroup: 1, atomRank: 1)
!175 = distinct !DISubprogram(name: "map_put_word", scope: !1, file: !1, line: 41, type: !176, scopeLine: 41, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !218, keyInstructions: true)
!176 = !DISubroutineType(types: !177)
!177 = !{null, !178, !217, !30, !34}
!178 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !179, size: 64)
!179 = !DIDerivedType(tag: DW_TAG_typedef, name: "Arena", file: !16, line: 18, baseType: !180)
!180 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Arena", file: !16, line: 12, size: 320, elements: !181)
!181 = !{!182, !209, !213, !214, !216}
!182 = !DIDerivedType(tag: DW_TAG_member, name: "host", scope: !180, file: !16, line: 13, baseType: !183, size: 64)
!183 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !184, size: 64)
!184 = !DIDerivedType(tag: DW_TAG_typedef, name: "Host", file: !4, line: 20, baseType: !185)
!185 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Host", file: !4, line: 21, size: 448, elements: !186)
!186 = !{!187, !192, !193, !201, !206, !207, !208}
!187 = !DIDerivedType(tag: DW_TAG_member, name: "reallocate", scope: !185, file: !4, line: 23, baseType: !188, size: 64)
!188 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !189, size: 64)
!189 = !DISubroutineType(types: !190)
!190 = !{!191, !191, !191, !36, !36}
!191 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!192 = !DIDerivedType(tag: DW_TAG_member, name: "allocator", scope: !185, file: !4, line: 24, baseType: !191, size: 64, offset: 64)
!193 = !DIDerivedType(tag: DW_TAG_member, name: "raise", scope: !185, file: !4, line: 26, baseType: !194, size: 64, offset: 128)
!194 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !195, size: 64)
!195 = !DISubroutineType(types: !196)
!196 = !{null, !183, !197, !198}
!197 = !DIDerivedType(tag: DW_TAG_typedef, name: "Failure", file: !4, line: 18, baseType: !3)
!198 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !199, size: 64)
!199 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !200)
!200 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!201 = !DIDerivedType(tag: DW_TAG_member, name: "should_stop", scope: !185, file: !4, line: 28, baseType: !202, size: 64, offset: 192)
!202 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !203, size: 64)
!203 = !DISubroutineType(types: !204)
!204 = !{!205, !183}
!205 = !DIBasicType(name: "_Bool", size: 8, encoding: DW_ATE_boolean)
!206 = !DIDerivedType(tag: DW_TAG_member, name: "state", scope: !185, file: !4, line: 29, baseType: !191, size: 64, offset: 256)
!207 = !DIDerivedType(tag: DW_TAG_member, name: "growth", scope: !185, file: !4, line: 31, baseType: !36, size: 64, offset: 320)
!208 = !DIDerivedType(tag: DW_TAG_member, name: "work_since_poll", scope: !185, file: !4, line: 32, baseType: !20, size: 32, offset: 384)
!209 = !DIDerivedType(tag: DW_TAG_member, name: "chunk", scope: !180, file: !16, line: 14, baseType: !210, size: 64, offset: 64)
!210 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !211, size: 64)
!211 = !DIDerivedType(tag: DW_TAG_typedef, name: "ArenaChunk", file: !16, line: 9, baseType: !212)
!212 = !DICompositeType(tag: DW_TAG_structure_type, name: "ArenaChunk", file: !16, line: 9, flags: DIFlagFwdDecl)
!213 = !DIDerivedType(tag: DW_TAG_member, name: "spare", scope: !180, file: !16, line: 15, baseType: !210, size: 64, offset: 128)
!214 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !180, file: !16, line: 16, baseType: !215, size: 64, offset: 192)
!215 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !200, size: 64)
!216 = !DIDerivedType(tag: DW_TAG_member, name: "room", scope: !180, file: !16, line: 17, baseType: !36, size: 64, offset: 256)
!217 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !118, size: 64)
!218 = !{!219, !220, !221, !222, !223}
!219 = !DILocalVariable(name: "arena", arg: 1, scope: !175, file: !1, line: 41, type: !178)
!220 = !DILocalVariable(name: "map", arg: 2, scope: !175, file: !1, line: 41, type: !217)
!221 = !DILocalVariable(name: "key", arg: 3, scope: !175, file: !1, line: 41, type: !30)
!222 = !DILocalVariable(name: "value", arg: 4, scope: !175, file: !1, line: 41, type: !34)
!223 = !DILocalVariable(name: "entry", scope: !175, file: !1, line: 44, type: !24)
!224 = !DILocation(line: 0, scope: !175)
!225 = !DILocation(line: 42, column: 12, scope: !226)
!226 = distinct !DILexicalBlock(scope: !175, file: !1, line: 42, column: 7)
!227 = !DILocation(line: 42, column: 26, scope: !226)
!228 = !DILocation(line: 42, column: 35, scope: !226)
!229 = !DILocation(line: 42, column: 18, scope: !226, atomGroup: 1, atomRank: 2)
!230 = !DILocation(line: 42, column: 18, scope: !226, atomGroup: 1, atomRank: 1)
!231 = !DILocation(line: 0, scope: !136, inlinedAt: !232)
!232 = distinct !DILocation(line: 37, column: 8, scope: !233, inlinedAt: !245)
!233 = distinct !DILexicalBlock(scope: !234, file: !1, line: 36, column: 9)
!234 = distinct !DILexicalBlock(scope: !235, file: !1, line: 35, column: 3)
!235 = distinct !DILexicalBlock(scope: !236, file: !1, line: 35, column: 3)
!236 = distinct !DISubprogram(name: "grow", scope: !1, file: !1, line: 31, type: !237, scopeLine: 31, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !239, keyInstructions: true)
!237 = !DISubroutineType(types: !238)
!238 = !{null, !178, !217}
!239 = !{!240, !241, !242, !243, !244}
!240 = !DILocalVariable(name: "arena", arg: 1, scope: !236, file: !1, line: 31, type: !178)
!241 = !DILocalVariable(name: "map", arg: 2, scope: !236, file: !1, line: 31, type: !217)
!242 = !DILocalVariable(name: "capacity", scope: !236, file: !1, line: 32, type: !20)
!243 = !DILocalVariable(name: "larger", scope: !236, file: !1, line: 34, type: !118)
!244 = !DILocalVariable(name: "i", scope: !235, file: !1, line: 35, type: !20)
!245 = distinct !DILocation(line: 43, column: 5, scope: !226)
!246 = !DILocation(line: 0, scope: !236, inlinedAt: !245)
!247 = !DILocation(line: 33, column: 7, scope: !236, inlinedAt: !245, atomGroup: 2, atomRank: 2)
!248 = !DILocation(line: 33, column: 7, scope: !236, inlinedAt: !245, atomGroup: 2, atomRank: 1)
!249 = !DILocation(line: 34, column: 17, scope: !236, inlinedAt: !245)
!250 = !DILocalVariable(name: "arena", arg: 1, scope: !251, file: !16, line: 55, type: !178)
!251 = distinct !DISubprogram(name: "arena_zeroed", scope: !16, file: !16, line: 55, type: !252, scopeLine: 55, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !254, keyInstructions: true)
!252 = !DISubroutineType(types: !253)
!253 = !{!191, !178, !36}
!254 = !{!250, !255}
!255 = !DILocalVariable(name: "size", arg: 2, scope: !251, file: !16, line: 55, type: !36)
!256 = !DILocation(line: 0, scope: !251, inlinedAt: !257)
!257 = distinct !DILocation(line: 34, column: 17, scope: !236, inlinedAt: !245)
!258 = !DILocalVariable(name: "arena", arg: 1, scope: !259, file: !16, line: 44, type: !178)
!259 = distinct !DISubprogram(name: "arena_allocate", scope: !16, file: !16, line: 44, type: !252, scopeLine: 44, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !260, keyInstructions: true)
!260 = !{!258, !261, !262, !263}
!261 = !DILocalVariable(name: "size", arg: 2, scope: !259, file: !16, line: 44, type: !36)
!262 = !DILocalVariable(name: "padded", scope: !259, file: !16, line: 45, type: !36)
!263 = !DILocalVariable(name: "block", scope: !259, file: !16, line: 48, type: !191)
!264 = !DILocation(line: 0, scope: !259, inlinedAt: !265)
!265 = distinct !DILocation(line: 56, column: 17, scope: !251, inlinedAt: !257)
!266 = !DILocation(line: 46, column: 24, scope: !267, inlinedAt: !265)
!267 = distinct !DILexicalBlock(scope: !259, file: !16, line: 46, column: 7)
!268 = !{!269, !160, i64 32}
!269 = !{!"Arena", !270, i64 0, !271, i64 8, !271, i64 16, !272, i64 24, !160, i64 32}
!270 = !{!"p1 _ZTS4Host", !132, i64 0}
!271 = !{!"p1 _ZTS10ArenaChunk", !132, i64 0}
!272 = !{!"p1 omnipotent char", !132, i64 0}
!273 = !DILocation(line: 46, column: 14, scope: !267, inlinedAt: !265, atomGroup: 2, atomRank: 2)
!274 = !DILocation(line: 46, column: 14, scope: !267, inlinedAt: !265, atomGroup: 2, atomRank: 1)
!275 = !DILocation(line: 47, column: 5, scope: !267, inlinedAt: !265)
!276 = !DILocation(line: 48, column: 24, scope: !259, inlinedAt: !265)
!277 = !DILocation(line: 48, column: 24, scope: !259, inlinedAt: !265, atomGroup: 3, atomRank: 2)
!278 = !{!269, !272, i64 24}
!279 = !DILocation(line: 49, column: 15, scope: !259, inlinedAt: !265, atomGroup: 4, atomRank: 2)
!280 = !DILocation(line: 49, column: 15, scope: !259, inlinedAt: !265, atomGroup: 4, atomRank: 1)
!281 = !DILocation(line: 50, column: 15, scope: !259, inlinedAt: !265)
!282 = !DILocation(line: 50, column: 15, scope: !259, inlinedAt: !265, atomGroup: 5, atomRank: 2)
!283 = !DILocation(line: 50, column: 15, scope: !259, inlinedAt: !265, atomGroup: 5, atomRank: 1)
!284 = !DILocation(line: 56, column: 10, scope: !251, inlinedAt: !257, atomGroup: 2, atomRank: 1)
!285 = !DILocation(line: 34, column: 62, scope: !236, inlinedAt: !245, atomGroup: 3, atomRank: 2)
!286 = !DILocation(line: 0, scope: !235, inlinedAt: !245)
!287 = !DILocation(line: 35, column: 33, scope: !234, inlinedAt: !245)
!288 = !DILocation(line: 35, column: 26, scope: !234, inlinedAt: !245, atomGroup: 25, atomRank: 1)
!289 = !DILocation(line: 35, column: 3, scope: !235, inlinedAt: !245, atomGroup: 26, atomRank: 1)
!290 = !DILocation(line: 36, column: 14, scope: !233, inlinedAt: !245)
!291 = !DILocation(line: 36, column: 9, scope: !233, inlinedAt: !245)
!292 = !DILocation(line: 36, column: 25, scope: !233, inlinedAt: !245)
!293 = !DILocation(line: 36, column: 9, scope: !233, inlinedAt: !245, atomGroup: 7, atomRank: 2)
!294 = !DILocation(line: 36, column: 9, scope: !233, inlinedAt: !245, atomGroup: 7, atomRank: 1)
!295 = !DILocation(line: 0, scope: !73, inlinedAt: !296)
!296 = distinct !DILocation(line: 21, column: 30, scope: !136, inlinedAt: !232)
!297 = !DILocation(line: 18, column: 24, scope: !73, inlinedAt: !296, atomGroup: 1, atomRank: 2)
!298 = !DILocation(line: 19, column: 23, scope: !73, inlinedAt: !296)
!299 = !DILocation(line: 19, column: 15, scope: !73, inlinedAt: !296, atomGroup: 2, atomRank: 2)
!300 = !DILocation(line: 21, column: 20, scope: !136, inlinedAt: !232)
!301 = !DILocation(line: 21, column: 47, scope: !136, inlinedAt: !232, atomGroup: 2, atomRank: 2)
!302 = !DILocation(line: 22, column: 10, scope: !136, inlinedAt: !232)
!303 = !DILocation(line: 22, column: 30, scope: !136, inlinedAt: !232)
!304 = !DILocation(line: 22, column: 10, scope: !136, inlinedAt: !232, atomGroup: 24, atomRank: 2)
!305 = !DILocation(line: 22, column: 34, scope: !136, inlinedAt: !232, atomGroup: 24, atomRank: 1)
!306 = !DILocation(line: 23, column: 20, scope: !136, inlinedAt: !232)
!307 = !DILocation(line: 23, column: 25, scope: !136, inlinedAt: !232, atomGroup: 5, atomRank: 2)
!308 = !DILocation(line: 22, column: 10, scope: !136, inlinedAt: !232, atomGroup: 3, atomRank: 2)
!309 = !DILocation(line: 22, column: 34, scope: !136, inlinedAt: !232, atomGroup: 3, atomRank: 1)
!310 = distinct !{!310, !311, !312, !91, !92}
!311 = !DILocation(line: 22, column: 3, scope: !136, inlinedAt: !232)
!312 = !DILocation(line: 23, column: 27, scope: !136, inlinedAt: !232)
!313 = !DILocation(line: 37, column: 45, scope: !233, inlinedAt: !245, atomGroup: 8, atomRank: 1)
!314 = !{i64 0, i64 8, !315, i64 8, i64 8, !316}
!315 = !{!160, !160, i64 0}
!316 = !{!132, !132, i64 0}
!317 = !DILocation(line: 37, column: 7, scope: !233, inlinedAt: !245)
!318 = !DILocation(line: 35, column: 44, scope: !234, inlinedAt: !245, atomGroup: 9, atomRank: 2)
!319 = !DILocation(line: 35, column: 26, scope: !234, inlinedAt: !245, atomGroup: 5, atomRank: 1)
!320 = !DILocation(line: 35, column: 3, scope: !235, inlinedAt: !245, atomGroup: 6, atomRank: 1)
!321 = distinct !{!321, !322, !323, !91, !92}
!322 = !DILocation(line: 35, column: 3, scope: !235, inlinedAt: !245)
!323 = !DILocation(line: 37, column: 59, scope: !235, inlinedAt: !245)
!324 = !DILocation(line: 38, column: 10, scope: !236, inlinedAt: !245, atomGroup: 11, atomRank: 1)
!325 = !{!131, !131, i64 0}
!326 = !DILocation(line: 43, column: 5, scope: !226)
!327 = !DILocation(line: 0, scope: !136, inlinedAt: !328)
!328 = distinct !DILocation(line: 44, column: 21, scope: !175)
!329 = !DILocation(line: 20, column: 24, scope: !136, inlinedAt: !328)
!330 = !DILocation(line: 20, column: 33, scope: !136, inlinedAt: !328, atomGroup: 1, atomRank: 2)
!331 = !DILocation(line: 0, scope: !73, inlinedAt: !332)
!332 = distinct !DILocation(line: 21, column: 30, scope: !136, inlinedAt: !328)
!333 = !DILocation(line: 18, column: 24, scope: !73, inlinedAt: !332, atomGroup: 1, atomRank: 2)
!334 = !DILocation(line: 19, column: 23, scope: !73, inlinedAt: !332)
!335 = !DILocation(line: 19, column: 15, scope: !73, inlinedAt: !332, atomGroup: 2, atomRank: 2)
!336 = !DILocation(line: 21, column: 20, scope: !136, inlinedAt: !328)
!337 = !DILocation(line: 21, column: 47, scope: !136, inlinedAt: !328, atomGroup: 2, atomRank: 2)
!338 = !DILocation(line: 22, column: 10, scope: !136, inlinedAt: !328)
!339 = !DILocation(line: 22, column: 30, scope: !136, inlinedAt: !328)
!340 = !DILocation(line: 22, column: 10, scope: !136, inlinedAt: !328, atomGroup: 24, atomRank: 2)
!341 = !DILocation(line: 22, column: 34, scope: !136, inlinedAt: !328, atomGroup: 24, atomRank: 1)
!342 = !DILocation(line: 23, column: 20, scope: !136, inlinedAt: !328)
!343 = !DILocation(line: 23, column: 25, scope: !136, inlinedAt: !328, atomGroup: 5, atomRank: 2)
!344 = !DILocation(line: 22, column: 10, scope: !136, inlinedAt: !328, atomGroup: 3, atomRank: 2)
!345 = !DILocation(line: 22, column: 34, scope: !136, inlinedAt: !328, atomGroup: 3, atomRank: 1)
!346 = distinct !{!346, !347, !348, !91, !92}
!347 = !DILocation(line: 22, column: 3, scope: !136, inlinedAt: !328)
!348 = !DILocation(line: 23, column: 27, scope: !136, inlinedAt: !328)
!349 = !DILocation(line: 45, column: 25, scope: !175)
!350 = !DILocation(line: 45, column: 17, scope: !175)
!351 = !DILocation(line: 45, column: 14, scope: !175)
!352 = !DILocation(line: 45, column: 14, scope: !175, atomGroup: 3, atomRank: 2)
!353 = !DILocation(line: 45, column: 14, scope: !175, atomGroup: 3, atomRank: 1)
!354 = !DILocation(line: 46, column: 12, scope: !175, atomGroup: 4, atomRank: 1)
!355 = !DILocation(line: 47, column: 1, scope: !175, atomGroup: 5, atomRank: 1)
!356 = distinct !DISubprogram(name: "map_clear", scope: !1, file: !1, line: 49, type: !357, scopeLine: 49, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !359, keyInstructions: true)
!357 = !DISubroutineType(types: !358)
!358 = !{null, !217}
!359 = !{!360}
!360 = !DILocalVariable(name: "map", arg: 1, scope: !356, file: !1, line: 49, type: !217)
!361 = !DILocation(line: 0, scope: !356)
!362 = !DILocation(line: 50, column: 12, scope: !363)
!363 = distinct !DILexicalBlock(scope: !356, file: !1, line: 50, column: 7)
!364 = !DILocation(line: 50, column: 7, scope: !363, atomGroup: 1, atomRank: 2)
!365 = !DILocation(line: 50, column: 7, scope: !363, atomGroup: 1, atomRank: 1)
!366 = !DILocation(line: 51, column: 17, scope: !363)
!367 = !DILocation(line: 51, column: 34, scope: !363)
!368 = !DILocation(line: 51, column: 29, scope: !363)
!369 = !DILocation(line: 51, column: 43, scope: !363)
!370 = !DILocation(line: 51, column: 5, scope: !363, atomGroup: 2, atomRank: 1)
!371 = !DILocation(line: 51, column: 5, scope: !363)
!372 = !DILocation(line: 52, column: 14, scope: !356, atomGroup: 3, atomRank: 1)
!373 = !DILocation(line: 53, column: 1, scope: !356, atomGroup: 4, atomRank: 1)
!374 = !DISubprogram(name: "arena_add_chunk", scope: !16, file: !16, line: 28, type: !375, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!375 = !DISubroutineType(types: !376)
!376 = !{null, !178, !36}
