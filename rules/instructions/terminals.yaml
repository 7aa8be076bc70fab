message: Read by Warp and Crush
names: [WARP.md, CRUSH.md]
examples:
  pass: [warp and weft.md]
  fail: [WARP.md]
