<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="grader" tests="11" failures="2" errors="0" time="0.014">
  <testsuite name="largest.empty" tests="1" failures="1" errors="0" skipped="0" time="0.000">
    <testcase classname="largest.empty" name="submission" time="0.000">
      <failure message="empty: empty.sh is empty" type="empty">empty.sh is empty</failure>
    </testcase>
  </testsuite>
  <testsuite name="largest.partial" tests="5" failures="1" errors="0" skipped="0" time="0.007">
    <testcase classname="largest.partial" name="sample/1" time="0.002"/>
    <testcase classname="largest.partial" name="secret/positive/drawn-1" time="0.002"/>
    <testcase classname="largest.partial" name="secret/positive/drawn-2" time="0.001"/>
    <testcase classname="largest.partial" name="secret/any/called" time="0.001"/>
    <testcase classname="largest.partial" name="secret/any/negative" time="0.001">
      <failure message="wrong answer: line 1: expected -30, got 0" type="WA">line 1: expected -30, got 0

     expected   got
&gt; 1  -30        0

input:
  9
  -33 -67 -97 -86 -30 -64 -70 -39 -50
  fbmhd 4.2
  1 4
  1 7
  1 9
  1 6
  … 4 more lines</failure>
    </testcase>
  </testsuite>
  <testsuite name="largest.right" tests="5" failures="0" errors="0" skipped="0" time="0.007">
    <testcase classname="largest.right" name="sample/1" time="0.001"/>
    <testcase classname="largest.right" name="secret/positive/drawn-1" time="0.001"/>
    <testcase classname="largest.right" name="secret/positive/drawn-2" time="0.001"/>
    <testcase classname="largest.right" name="secret/any/called" time="0.001"/>
    <testcase classname="largest.right" name="secret/any/negative" time="0.001"/>
  </testsuite>
</testsuites>
