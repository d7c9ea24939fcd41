<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name>joinscope</name>
    <message>
        <source>Pause</source>
        <translation>暂停</translation>
    </message>
    <message>
        <source>Step back</source>
        <translation>后退一步</translation>
    </message>
    <message>
        <source>Step forward</source>
        <translation>前进一步</translation>
    </message>
    <message>
        <source>Back</source>
        <translation>上一页</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>下一页</translation>
    </message>
    <message>
        <source>Overview</source>
        <translation>概览</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>结论</translation>
    </message>
    <message>
        <source>Plan</source>
        <translation>执行计划</translation>
    </message>
    <message>
        <source>Timeline</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>Partitions</source>
        <translation>分区</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>Sweep</source>
        <translation>参数扫描</translation>
    </message>
    <message>
        <source>Tune</source>
        <translation>调优</translation>
    </message>
    <message>
        <source>Validate</source>
        <translation>验证</translation>
    </message>
    <message>
        <source>Editor</source>
        <translation>编辑器</translation>
    </message>
    <message>
        <source>Cancelled.</source>
        <translation>已取消。</translation>
    </message>
    <message>
        <source>Working</source>
        <translation>处理中</translation>
    </message>
    <message>
        <source>your work is kept; undo the last change or open the input again</source>
        <translation>你的工作已保留；请撤销上一步修改，或重新打开输入</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>the new scenario</source>
        <translation>新场景</translation>
    </message>
    <message>
        <source>the pasted text</source>
        <translation>粘贴的文本</translation>
    </message>
    <message>
        <source>data size × %1</source>
        <translation>数据量 × %1</translation>
    </message>
    <message>
        <source>unsaved edits</source>
        <translation>未保存的编辑</translation>
    </message>
    <message>
        <source>%1, unchanged</source>
        <translation>%1，未修改</translation>
    </message>
    <message>
        <source>%1 with %2</source>
        <translation>%1，修改了 %2</translation>
    </message>
    <message>
        <source>the logged run</source>
        <translation>日志中的运行</translation>
    </message>
    <message>
        <source>%1 billion</source>
        <translation>%1B</translation>
    </message>
    <message>
        <source>no usable estimate</source>
        <translation>没有可用的估计</translation>
    </message>
    <message>
        <source>The Answer names them.</source>
        <translation>“结论”页列出了它们。</translation>
    </message>
    <message>
        <source>Open the data files to have these measured.</source>
        <translation>打开数据文件即可实测这些值。</translation>
    </message>
    <message>
        <source>A calibration file, from the File menu, fits</source>
        <translation>从“文件”菜单加载的校准文件可以拟合</translation>
    </message>
    <message>
        <source>by opening the data files.</source>
        <translation>，打开数据文件即可。</translation>
    </message>
    <message>
        <source>To find out, run it in Validate.</source>
        <translation>要确认这一点，请在“验证”页运行。</translation>
    </message>
    <message>
        <source>Reset the changes to see its cause, and check that this change removes it.</source>
        <translation>请重置修改以查看原因，并确认这项修改能消除它。</translation>
    </message>
    <message>
        <source>1 row</source>
        <translation>1 行</translation>
    </message>
    <message>
        <source>%1 rows</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>1 task</source>
        <translation>1 个 Task</translation>
    </message>
    <message>
        <source>%1 tasks</source>
        <translation>%1 个 Task</translation>
    </message>
    <message>
        <source>Assumption</source>
        <translation>假设</translation>
    </message>
    <message>
        <source>Cache</source>
        <translation>缓存</translation>
    </message>
    <message>
        <source>Cast on a key</source>
        <translation>key 类型转换</translation>
    </message>
    <message>
        <source>Data error</source>
        <translation>数据错误</translation>
    </message>
    <message>
        <source>Duplicate keys</source>
        <translation>重复 key</translation>
    </message>
    <message>
        <source>Failure</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Garbage collection</source>
        <translation>垃圾回收</translation>
    </message>
    <message>
        <source>Gzip output</source>
        <translation>Gzip 输出</translation>
    </message>
    <message>
        <source>Skew</source>
        <translation>数据倾斜</translation>
    </message>
    <message>
        <source>Join order</source>
        <translation>Join 顺序</translation>
    </message>
    <message>
        <source>Large broadcast</source>
        <translation>大广播</translation>
    </message>
    <message>
        <source>Over a limit</source>
        <translation>超出上限</translation>
    </message>
    <message>
        <source>Near a limit</source>
        <translation>接近上限</translation>
    </message>
    <message>
        <source>Longest stage</source>
        <translation>最长 Stage</translation>
    </message>
    <message>
        <source>Lost events</source>
        <translation>事件丢失</translation>
    </message>
    <message>
        <source>Lost executors</source>
        <translation>Executor 丢失</translation>
    </message>
    <message>
        <source>Missed broadcast</source>
        <translation>未广播</translation>
    </message>
    <message>
        <source>Needless repartition</source>
        <translation>多余的重分区</translation>
    </message>
    <message>
        <source>Nested queries</source>
        <translation>嵌套查询</translation>
    </message>
    <message>
        <source>Nested loop</source>
        <translation>嵌套循环</translation>
    </message>
    <message>
        <source>Row explosion</source>
        <translation>数据膨胀</translation>
    </message>
    <message>
        <source>Python UDF</source>
        <translation>Python UDF</translation>
    </message>
    <message>
        <source>Repeated work</source>
        <translation>重复计算</translation>
    </message>
    <message>
        <source>Retries</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Schema inference</source>
        <translation>Schema 推断</translation>
    </message>
    <message>
        <source>Slow host</source>
        <translation>慢节点</translation>
    </message>
    <message>
        <source>Small files</source>
        <translation>小文件</translation>
    </message>
    <message>
        <source>Small input files</source>
        <translation>输入小文件</translation>
    </message>
    <message>
        <source>Sorted write</source>
        <translation>排序写入</translation>
    </message>
    <message>
        <source>Spark&apos;s warning</source>
        <translation>Spark 的警告</translation>
    </message>
    <message>
        <source>Spill</source>
        <translation>溢写</translation>
    </message>
    <message>
        <source>Still running</source>
        <translation>仍在运行</translation>
    </message>
    <message>
        <source>Straggler</source>
        <translation>长尾 Task</translation>
    </message>
    <message>
        <source>Tight container</source>
        <translation>容器内存紧张</translation>
    </message>
    <message>
        <source>Too few tasks</source>
        <translation>Task 太少</translation>
    </message>
    <message>
        <source>Too many tasks</source>
        <translation>Task 太多</translation>
    </message>
    <message>
        <source>Uncertain outcome</source>
        <translation>结果不确定</translation>
    </message>
    <message>
        <source>Unchecked version</source>
        <translation>未验证的版本</translation>
    </message>
    <message>
        <source>Unknown size</source>
        <translation>大小未知</translation>
    </message>
    <message>
        <source>Needless shuffle</source>
        <translation>多余的 Shuffle</translation>
    </message>
    <message>
        <source>Partitions not pruned</source>
        <translation>分区未裁剪</translation>
    </message>
    <message>
        <source>Late executors</source>
        <translation>Executor 迟到</translation>
    </message>
    <message>
        <source>Window</source>
        <translation>窗口函数</translation>
    </message>
    <message>
        <source>Driver</source>
        <translation>Driver</translation>
    </message>
    <message>
        <source>Succeeded</source>
        <translation>运行成功</translation>
    </message>
    <message>
        <source>Results too large</source>
        <translation>结果过大</translation>
    </message>
    <message>
        <source>Broadcast too large</source>
        <translation>广播过大</translation>
    </message>
    <message>
        <source>Broadcast timeout</source>
        <translation>广播超时</translation>
    </message>
    <message>
        <source>Driver out of memory</source>
        <translation>Driver 内存溢出</translation>
    </message>
    <message>
        <source>Executor out of memory</source>
        <translation>Executor 内存溢出</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Incomplete</source>
        <translation>不完整</translation>
    </message>
    <message>
        <source>Outcome unknown</source>
        <translation>结果未知</translation>
    </message>
    <message>
        <source>Listing files</source>
        <translation>列举文件</translation>
    </message>
    <message>
        <source>Planning</source>
        <translation>生成计划</translation>
    </message>
    <message>
        <source>Committing files</source>
        <translation>提交文件</translation>
    </message>
    <message>
        <source>Building broadcasts</source>
        <translation>构建广播</translation>
    </message>
    <message>
        <source>Taking results</source>
        <translation>接收结果</translation>
    </message>
    <message>
        <source>Catalog commands</source>
        <translation>Catalog 命令</translation>
    </message>
    <message>
        <source>Awaiting executors</source>
        <translation>等待 Executor</translation>
    </message>
    <message>
        <source>Own code or idle</source>
        <translation>自有代码或空闲</translation>
    </message>
    <message>
        <source>Query %1</source>
        <translation>查询 %1</translation>
    </message>
    <message>
        <source>Query %1: %2</source>
        <translation>查询 %1：%2</translation>
    </message>
    <message>
        <source>Stage %1</source>
        <translation>Stage %1</translation>
    </message>
    <message>
        <source>Stage %1: %2</source>
        <translation>Stage %1：%2</translation>
    </message>
    <message>
        <source>Skew: %1</source>
        <translation>倾斜：%1</translation>
    </message>
    <message>
        <source>Replayed</source>
        <translation>回放</translation>
    </message>
    <message>
        <source>Predicted</source>
        <translation>预测</translation>
    </message>
    <message>
        <source>Executed in process</source>
        <translation>进程内执行</translation>
    </message>
    <message>
        <source>Read from the text</source>
        <translation>读自文本</translation>
    </message>
    <message>
        <source>Measured from the log</source>
        <translation>日志实测</translation>
    </message>
    <message>
        <source>1 executor</source>
        <translation>1 个 Executor</translation>
    </message>
    <message>
        <source>%1 executors</source>
        <translation>%1 个 Executor</translation>
    </message>
    <message>
        <source>1 core</source>
        <translation>1 核</translation>
    </message>
    <message>
        <source>%1 cores</source>
        <translation>%1 核</translation>
    </message>
    <message>
        <source>A run on a few rows</source>
        <translation>用几行数据演示</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>步骤</translation>
    </message>
    <message>
        <source>Play</source>
        <translation>播放</translation>
    </message>
    <message>
        <source>Lessons</source>
        <translation>课程</translation>
    </message>
    <message>
        <source>%1 of %2 done</source>
        <translation>已完成 %1 / %2</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>耗时</translation>
    </message>
    <message>
        <source>Longest task</source>
        <translation>最长 Task</translation>
    </message>
    <message>
        <source>Median task</source>
        <translation>中位数 Task</translation>
    </message>
    <message>
        <source>Most rows shuffled to a task</source>
        <translation>单个 Task 的最大 Shuffle 行数</translation>
    </message>
    <message>
        <source>Executors</source>
        <translation>Executor 数</translation>
    </message>
    <message>
        <source>Rows of the join</source>
        <translation>Join 输出行数</translation>
    </message>
    <message>
        <source>Comparisons</source>
        <translation>比较次数</translation>
    </message>
    <message>
        <source>Joins that AQE splits</source>
        <translation>被 AQE 拆分的 Join</translation>
    </message>
    <message>
        <source>Shuffled rows</source>
        <translation>Shuffle 行数</translation>
    </message>
    <message>
        <source>Tasks after the shuffle</source>
        <translation>Shuffle 后的 Task 数</translation>
    </message>
    <message>
        <source>Built table</source>
        <translation>构建后的表</translation>
    </message>
    <message>
        <source>Copy on each executor</source>
        <translation>每个 Executor 上的副本</translation>
    </message>
    <message>
        <source>Shuffles</source>
        <translation>Shuffle 次数</translation>
    </message>
    <message>
        <source>Shuffled (compressed)</source>
        <translation>Shuffle 量（压缩后）</translation>
    </message>
    <message>
        <source>Number of broadcasts</source>
        <translation>广播次数</translation>
    </message>
    <message>
        <source>Shuffled</source>
        <translation>Shuffle 量</translation>
    </message>
    <message>
        <source>Files written</source>
        <translation>写出的文件数</translation>
    </message>
    <message>
        <source>Spark&apos;s estimate</source>
        <translation>Spark 的估计</translation>
    </message>
    <message>
        <source>Peak on the driver</source>
        <translation>Driver 峰值</translation>
    </message>
    <message>
        <source>Copies on all executors</source>
        <translation>所有 Executor 上的副本</translation>
    </message>
    <message>
        <source>Explore it in the workbench</source>
        <translation>在工作台中探索</translation>
    </message>
    <message>
        <source>%1: hash table</source>
        <translation>%1：哈希表</translation>
    </message>
    <message>
        <source>%1 more</source>
        <translation>另有 %1 行</translation>
    </message>
    <message>
        <source>Predicted at full size</source>
        <translation>完整规模下的预测</translation>
    </message>
    <message>
        <source>%1 (fails)</source>
        <translation>%1（失败）</translation>
    </message>
    <message>
        <source>The answer is “%1”.</source>
        <translation>答案是“%1”。</translation>
    </message>
    <message>
        <source>You are right. The answer is “%1”.</source>
        <translation>答对了。答案是“%1”。</translation>
    </message>
    <message>
        <source>You chose “%1”. The answer is “%2”.</source>
        <translation>你选了“%1”。答案是“%2”。</translation>
    </message>
    <message>
        <source>%1 · step %2 of %3</source>
        <translation>%1 · 第 %2 步，共 %3 步</translation>
    </message>
    <message>
        <source>The two-minute answer</source>
        <translation>两分钟的回答</translation>
    </message>
    <message>
        <source>An interviewer asks</source>
        <translation>面试官问</translation>
    </message>
    <message>
        <source>Answer aloud first. You have two minutes.</source>
        <translation>先自己说一遍，限时两分钟。</translation>
    </message>
    <message>
        <source>right, of %1</source>
        <translation>题答对，共 %1 题</translation>
    </message>
    <message>
        <source>You were</source>
        <translation>你的作答</translation>
    </message>
    <message>
        <source>right</source>
        <translation>答对</translation>
    </message>
    <message>
        <source>wrong</source>
        <translation>答错</translation>
    </message>
    <message>
        <source>Take a lesson, open a scenario below, drop an event log or data files here, or paste a plan or an error.</source>
        <translation>学一课，打开下面的场景，把事件日志或数据文件拖到这里，或者粘贴执行计划或报错。</translation>
    </message>
    <message>
        <source>What will Spark do with this join?</source>
        <translation>Spark 会怎样执行这个 Join？</translation>
    </message>
    <message>
        <source>Scenarios</source>
        <translation>场景</translation>
    </message>
    <message>
        <source>More scenarios: %1</source>
        <translation>更多场景：%1</translation>
    </message>
    <message>
        <source>Reset %1</source>
        <translation>重置 %1</translation>
    </message>
    <message>
        <source>Reset to %1</source>
        <translation>重置为 %1</translation>
    </message>
    <message>
        <source>Save as slides…</source>
        <translation>另存为幻灯片…</translation>
    </message>
    <message>
        <source>Guess</source>
        <translation>猜一猜</translation>
    </message>
    <message>
        <source>Watch</source>
        <translation>看过程</translation>
    </message>
    <message>
        <source>Zoom out</source>
        <translation>放大规模</translation>
    </message>
    <message>
        <source>Picture</source>
        <translation>一张图</translation>
    </message>
    <message>
        <source>Cure</source>
        <translation>解决办法</translation>
    </message>
    <message>
        <source>Interview</source>
        <translation>面试题</translation>
    </message>
    <message>
        <source>Score</source>
        <translation>成绩</translation>
    </message>
    <message>
        <source>%1 of %2 right</source>
        <translation>%2 题答对 %1 题</translation>
    </message>
    <message>
        <source>Finish</source>
        <translation>完成</translation>
    </message>
    <message>
        <source>Save the lesson as slides</source>
        <translation>把课程另存为幻灯片</translation>
    </message>
    <message>
        <source>cannot write the slides</source>
        <translation>无法写出幻灯片</translation>
    </message>
    <message>
        <source>choose another folder</source>
        <translation>请选择其他文件夹</translation>
    </message>
    <message>
        <source>Copy the SQL</source>
        <translation>复制 SQL</translation>
    </message>
    <message>
        <source>Copy the PySpark</source>
        <translation>复制 PySpark</translation>
    </message>
    <message>
        <source>Show a model answer</source>
        <translation>显示参考答案</translation>
    </message>
    <message>
        <source>Baseline: %1</source>
        <translation>基线：%1</translation>
    </message>
    <message>
        <source>About the same as the baseline&apos;s %1</source>
        <translation>与基线的 %1 相当</translation>
    </message>
    <message>
        <source>%1 faster than the baseline&apos;s %2</source>
        <translation>比基线的 %2 快 %1</translation>
    </message>
    <message>
        <source>%1 slower than the baseline&apos;s %2</source>
        <translation>比基线的 %2 慢 %1</translation>
    </message>
    <message>
        <source>Working out the change. Escape cancels it.</source>
        <translation>正在计算这项修改，按 Esc 取消。</translation>
    </message>
    <message>
        <source>The log has gaps; see the Answer.</source>
        <translation>日志有缺失，见“结论”页。</translation>
    </message>
    <message>
        <source>Any other key=value</source>
        <translation>其他配置 key=value</translation>
    </message>
    <message>
        <source>The model has no such key. Did you mean %1?</source>
        <translation>模型没有这个配置项。你是不是想写 %1？</translation>
    </message>
    <message>
        <source>The model has no such key, so it would change nothing.</source>
        <translation>模型没有这个配置项，设置它不会有任何效果。</translation>
    </message>
    <message>
        <source>Write its value after the = sign.</source>
        <translation>请在 = 后面写上取值。</translation>
    </message>
    <message>
        <source>Use that key</source>
        <translation>使用该配置项</translation>
    </message>
    <message>
        <source>What if</source>
        <translation>假设分析</translation>
    </message>
    <message>
        <source>Unpin the baseline</source>
        <translation>取消基线</translation>
    </message>
    <message>
        <source>Pin as baseline</source>
        <translation>设为基线</translation>
    </message>
    <message>
        <source>Calibration: %1</source>
        <translation>校准：%1</translation>
    </message>
    <message>
        <source>%1 is not modelled</source>
        <translation>%1 未建模</translation>
    </message>
    <message>
        <source>Reset</source>
        <translation>重置</translation>
    </message>
    <message>
        <source>untitled</source>
        <translation>未命名</translation>
    </message>
    <message>
        <source>Save the scenario</source>
        <translation>保存场景</translation>
    </message>
    <message>
        <source>The data size was not saved, because tables given by path are as large as their files.</source>
        <translation>数据量没有保存，因为按路径给出的表，大小由其文件决定。</translation>
    </message>
    <message>
        <source>Saved with its data size. The slider now starts from that size.</source>
        <translation>已连同数据量一起保存。滑块现在以该数据量为起点。</translation>
    </message>
    <message>
        <source>Export this view</source>
        <translation>导出当前视图</translation>
    </message>
    <message>
        <source>cannot write the picture</source>
        <translation>无法写出图片</translation>
    </message>
    <message>
        <source>Export the report</source>
        <translation>导出报告</translation>
    </message>
    <message>
        <source>Save the changes to this scenario?</source>
        <translation>要保存对这个场景的修改吗？</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>Gallery</source>
        <translation>示例库</translation>
    </message>
    <message>
        <source>Workbench</source>
        <translation>工作台</translation>
    </message>
    <message>
        <source>Open…</source>
        <translation>打开…</translation>
    </message>
    <message>
        <source>Open a scenario, a log, a lesson or data files</source>
        <translation>打开场景、日志、课程或数据文件</translation>
    </message>
    <message>
        <source>Open a folder…</source>
        <translation>打开文件夹…</translation>
    </message>
    <message>
        <source>Open a rolling log or a table</source>
        <translation>打开滚动日志或表</translation>
    </message>
    <message>
        <source>Recent</source>
        <translation>最近打开</translation>
    </message>
    <message>
        <source>Use a calibration file…</source>
        <translation>使用校准文件…</translation>
    </message>
    <message>
        <source>Choose a calibration file</source>
        <translation>选择校准文件</translation>
    </message>
    <message>
        <source>Use the built-in calibration</source>
        <translation>使用内置校准</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Save as…</source>
        <translation>另存为…</translation>
    </message>
    <message>
        <source>Export view…</source>
        <translation>导出视图…</translation>
    </message>
    <message>
        <source>Export report…</source>
        <translation>导出报告…</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>编辑(&amp;E)</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Redo</source>
        <translation>重做</translation>
    </message>
    <message>
        <source>Paste</source>
        <translation>粘贴</translation>
    </message>
    <message>
        <source>Answer again</source>
        <translation>重新计算</translation>
    </message>
    <message>
        <source>Open the query as a scenario</source>
        <translation>把查询作为场景打开</translation>
    </message>
    <message>
        <source>Copy as command</source>
        <translation>复制为命令</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>Desktop&apos;s theme</source>
        <translation>跟随桌面主题</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>浅色</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>深色</translation>
    </message>
    <message>
        <source>Present</source>
        <translation>演示</translation>
    </message>
    <message>
        <source>Cancel or leave</source>
        <translation>取消或退出</translation>
    </message>
    <message>
        <source>Desktop&apos;s language</source>
        <translation>跟随桌面语言</translation>
    </message>
    <message>
        <source>Tools</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>unchanged</source>
        <translation>不变</translation>
    </message>
    <message>
        <source>was %1</source>
        <translation>原为 %1</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Spilled</source>
        <translation>溢写量</translation>
    </message>
    <message>
        <source>Core-hours</source>
        <translation>核时</translation>
    </message>
    <message>
        <source>Cost</source>
        <translation>成本</translation>
    </message>
    <message>
        <source>Rows out</source>
        <translation>输出行数</translation>
    </message>
    <message>
        <source>Fit to the log</source>
        <translation>与日志的吻合度</translation>
    </message>
    <message>
        <source>The log measured %1. A replay with no changes takes %2 (%3).</source>
        <translation>日志实测为 %1。不做修改的回放耗时 %2（%3）。</translation>
    </message>
    <message>
        <source>baseline</source>
        <translation>基线</translation>
    </message>
    <message>
        <source>now</source>
        <translation>当前</translation>
    </message>
    <message>
        <source>What the input lacks</source>
        <translation>输入缺少的内容</translation>
    </message>
    <message>
        <source>Not modelled</source>
        <translation>未建模</translation>
    </message>
    <message>
        <source>Assumed</source>
        <translation>假设</translation>
    </message>
    <message>
        <source>Show all %1 findings</source>
        <translation>显示全部 %1 项发现</translation>
    </message>
    <message>
        <source>Stages</source>
        <translation>Stage</translation>
    </message>
    <message>
        <source>Output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>Give Spark&apos;s reason for every decision</source>
        <translation>显示 Spark 每个决策的原因</translation>
    </message>
    <message>
        <source>Compare with the baseline in full</source>
        <translation>与基线完整对比</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Figure</source>
        <translation>指标</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>值</translation>
    </message>
    <message>
        <source>Query</source>
        <translation>查询</translation>
    </message>
    <message>
        <source>Tables and hot keys</source>
        <translation>表和热点 key</translation>
    </message>
    <message>
        <source>Add a hot key…</source>
        <translation>添加热点 key…</translation>
    </message>
    <message>
        <source>Scenario file</source>
        <translation>场景文件</translation>
    </message>
    <message>
        <source>A log cannot be edited, but its query can become a scenario with SQL and tables that can.</source>
        <translation>日志不能编辑，但可以把它的查询转成场景，再编辑其中的 SQL 和表。</translation>
    </message>
    <message>
        <source>Open as a scenario</source>
        <translation>作为场景打开</translation>
    </message>
    <message>
        <source>Add a hot key</source>
        <translation>添加热点 key</translation>
    </message>
    <message>
        <source>Column</source>
        <translation>列</translation>
    </message>
    <message>
        <source>Share of the rows</source>
        <translation>行数占比</translation>
    </message>
    <message>
        <source>Pasted text. Give a table&apos;s size on a line of its own: orders: 40 GB, 200M rows</source>
        <translation>粘贴的文本。可单独用一行给出表的大小：orders: 40 GB, 200M rows</translation>
    </message>
    <message>
        <source>%1: %2 now, %3 after the change</source>
        <translation>%1：当前 %2，修改后 %3</translation>
    </message>
    <message>
        <source>Now</source>
        <translation>当前</translation>
    </message>
    <message>
        <source>After</source>
        <translation>修改后</translation>
    </message>
    <message>
        <source>Fails</source>
        <translation>将会失败</translation>
    </message>
    <message>
        <source>Fails: %1</source>
        <translation>失败：%1</translation>
    </message>
    <message>
        <source>not known</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>%1 (%2 to %3)</source>
        <translation>%1（%2 至 %3）</translation>
    </message>
    <message>
        <source>%1 core-hours</source>
        <translation>%1 核时</translation>
    </message>
    <message>
        <source>No longer fails</source>
        <translation>不再失败</translation>
    </message>
    <message>
        <source>May succeed</source>
        <translation>可能成功</translation>
    </message>
    <message>
        <source>Gain not known</source>
        <translation>收益未知</translation>
    </message>
    <message>
        <source>%1 as fast</source>
        <translation>提速到 %1</translation>
    </message>
    <message>
        <source>%1 slower</source>
        <translation>慢 %1</translation>
    </message>
    <message>
        <source>About as fast</source>
        <translation>速度相当</translation>
    </message>
    <message>
        <source>Copied</source>
        <translation>已复制</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Fix</source>
        <translation>修复</translation>
    </message>
    <message>
        <source>Apply</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>Cause: %1</source>
        <translation>原因：%1</translation>
    </message>
    <message>
        <source>The whole application</source>
        <translation>整个应用</translation>
    </message>
    <message>
        <source>costs about %1</source>
        <translation>约耽误 %1</translation>
    </message>
    <message>
        <source>Show in the plan</source>
        <translation>在计划中显示</translation>
    </message>
    <message>
        <source>Show on the timeline</source>
        <translation>在时间线上显示</translation>
    </message>
    <message>
        <source>Next step</source>
        <translation>下一步</translation>
    </message>
    <message>
        <source>Find more fixes</source>
        <translation>查找更多修复方案</translation>
    </message>
    <message>
        <source>Why</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Trade-off</source>
        <translation>代价</translation>
    </message>
    <message>
        <source>Limit</source>
        <translation>上限</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>配置</translation>
    </message>
    <message>
        <source>Settings and SQL</source>
        <translation>配置和 SQL</translation>
    </message>
    <message>
        <source>Show the code</source>
        <translation>显示代码</translation>
    </message>
    <message>
        <source>Broadcasts and limits</source>
        <translation>广播与上限</translation>
    </message>
    <message>
        <source>Nothing is broadcast or spilled in this query, and it is not close to any limit.</source>
        <translation>该查询没有广播和溢写，也没有接近任何上限。</translation>
    </message>
    <message>
        <source>Nothing is broadcast, so no table passes through the driver.</source>
        <translation>没有广播，所以没有表经过 Driver。</translation>
    </message>
    <message>
        <source>Broadcast: %1, %2</source>
        <translation>广播：%1，%2</translation>
    </message>
    <message>
        <source>Broadcast: %1</source>
        <translation>广播：%1</translation>
    </message>
    <message>
        <source>Spark expects</source>
        <translation>Spark 的估计</translation>
    </message>
    <message>
        <source>Collected</source>
        <translation>收集</translation>
    </message>
    <message>
        <source>before the run</source>
        <translation>运行之前</translation>
    </message>
    <message>
        <source>compressed</source>
        <translation>压缩后</translation>
    </message>
    <message>
        <source>Built</source>
        <translation>构建</translation>
    </message>
    <message>
        <source>hash table</source>
        <translation>哈希表</translation>
    </message>
    <message>
        <source>Driver&apos;s peak</source>
        <translation>Driver 峰值</translation>
    </message>
    <message>
        <source>all held at once</source>
        <translation>同时持有全部</translation>
    </message>
    <message>
        <source>Each executor</source>
        <translation>每个 Executor</translation>
    </message>
    <message>
        <source>a whole copy</source>
        <translation>一份完整副本</translation>
    </message>
    <message>
        <source>The cluster</source>
        <translation>整个集群</translation>
    </message>
    <message>
        <source>1 copy</source>
        <translation>1 份副本</translation>
    </message>
    <message>
        <source>%1 copies</source>
        <translation>%1 份副本</translation>
    </message>
    <message>
        <source>Limits, in the order in which Spark meets them</source>
        <translation>各项上限（按 Spark 遇到的顺序）</translation>
    </message>
    <message>
        <source>%1 of %2 · %3</source>
        <translation>%1 / %2 · %3</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>This limit cannot be configured</source>
        <translation>该上限不可配置</translation>
    </message>
    <message>
        <source>Set by %1</source>
        <translation>由 %1 设置</translation>
    </message>
    <message>
        <source>Spilled to disk</source>
        <translation>溢写到磁盘</translation>
    </message>
    <message>
        <source>Description</source>
        <translation>描述</translation>
    </message>
    <message>
        <source>Finding</source>
        <translation>发现</translation>
    </message>
    <message>
        <source>Joins</source>
        <translation>Join</translation>
    </message>
    <message>
        <source>Tasks</source>
        <translation>Task 数</translation>
    </message>
    <message>
        <source>Task time</source>
        <translation>Task 时间</translation>
    </message>
    <message>
        <source>Inside query %1: %2</source>
        <translation>位于查询 %1 内：%2</translation>
    </message>
    <message>
        <source>Outside queries</source>
        <translation>查询之外</translation>
    </message>
    <message>
        <source>Filter the queries</source>
        <translation>筛选查询</translation>
    </message>
    <message>
        <source>Queries</source>
        <translation>查询</translation>
    </message>
    <message>
        <source>Find</source>
        <translation>查找</translation>
    </message>
    <message>
        <source>Stages outside SQL queries</source>
        <translation>SQL 查询之外的 Stage</translation>
    </message>
    <message>
        <source>Stages of query %1</source>
        <translation>查询 %1 的 Stage</translation>
    </message>
    <message>
        <source>No stage ran.</source>
        <translation>没有运行任何 Stage。</translation>
    </message>
    <message>
        <source>No stage runs</source>
        <translation>没有 Stage 运行</translation>
    </message>
    <message>
        <source>Where the executors&apos; cost went</source>
        <translation>Executor 的成本花在哪里</translation>
    </message>
    <message>
        <source>Where the core-hours went</source>
        <translation>核时花在哪里</translation>
    </message>
    <message>
        <source>Idle cores</source>
        <translation>空闲的核</translation>
    </message>
    <message>
        <source>Where the time went</source>
        <translation>时间花在哪里</translation>
    </message>
    <message>
        <source>1 partition</source>
        <translation>1 个分区</translation>
    </message>
    <message>
        <source>%1 partitions</source>
        <translation>%1 个分区</translation>
    </message>
    <message>
        <source>median %1</source>
        <translation>中位数 %1</translation>
    </message>
    <message>
        <source>largest %1 (%2 times the median)</source>
        <translation>最大 %1（中位数的 %2 倍）</translation>
    </message>
    <message>
        <source>largest %1</source>
        <translation>最大 %1</translation>
    </message>
    <message>
        <source>read by %1</source>
        <translation>由 %1 读取</translation>
    </message>
    <message>
        <source>%1 split by AQE</source>
        <translation>%1 个被 AQE 拆分</translation>
    </message>
    <message>
        <source>tasks</source>
        <translation>Task</translation>
    </message>
    <message>
        <source>AQE&apos;s skew threshold: %1</source>
        <translation>AQE 的倾斜阈值：%1</translation>
    </message>
    <message>
        <source>split in %1</source>
        <translation>拆成 %1 份</translation>
    </message>
    <message>
        <source>AQE sees only %1</source>
        <translation>AQE 只看到 %1</translation>
    </message>
    <message>
        <source>Partition sizes</source>
        <translation>分区大小</translation>
    </message>
    <message>
        <source>Nothing is shuffled in this query, so no partition can be skewed.</source>
        <translation>该查询没有 Shuffle，所以不会有分区倾斜。</translation>
    </message>
    <message>
        <source>The sizes of this query&apos;s partitions were not recorded.</source>
        <translation>没有记录该查询的分区大小。</translation>
    </message>
    <message>
        <source>Partition %1: %2</source>
        <translation>分区 %1：%2</translation>
    </message>
    <message>
        <source>AQE sees %1</source>
        <translation>AQE 看到 %1</translation>
    </message>
    <message>
        <source>Plan graph</source>
        <translation>计划图</translation>
    </message>
    <message>
        <source>Initial plan</source>
        <translation>初始计划</translation>
    </message>
    <message>
        <source>Final plan, after AQE</source>
        <translation>最终计划（AQE 之后）</translation>
    </message>
    <message>
        <source>%1 runs for %2 of the query&apos;s time. Stages can overlap.</source>
        <translation>%1 占查询时间的 %2。Stage 可以并行。</translation>
    </message>
    <message>
        <source>Spark assumes 8 EiB or more, the largest size that it can hold. It does so for a table of unknown size, and for a large join, whose estimate is the product of its inputs.</source>
        <translation>Spark 假定它有 8 EiB 或更大，这是它能表示的最大值。大小未知的表，以及估计值为两侧输入之积的大 Join，都会这样。</translation>
    </message>
    <message>
        <source>This input has no SQL plan. The timeline shows its stages.</source>
        <translation>该输入没有 SQL 计划。时间线中可以看到它的 Stage。</translation>
    </message>
    <message>
        <source>est. %1</source>
        <translation>估计 %1</translation>
    </message>
    <message>
        <source>Spark expects %1</source>
        <translation>Spark 估计为 %1</translation>
    </message>
    <message>
        <source>AQE: %1</source>
        <translation>AQE：%1</translation>
    </message>
    <message>
        <source>The whole plan. Click to go there.</source>
        <translation>完整计划。点击即可跳转。</translation>
    </message>
    <message>
        <source>Find a table, column or operator</source>
        <translation>查找表、列或算子</translation>
    </message>
    <message>
        <source>Fit</source>
        <translation>适应窗口</translation>
    </message>
    <message>
        <source>Bars show stage time. Sizes are uncompressed.</source>
        <translation>横条是 Stage 耗时，实际大小未压缩。</translation>
    </message>
    <message>
        <source>No match</source>
        <translation>没有匹配</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>Initial plan beside it</source>
        <translation>并排显示初始计划</translation>
    </message>
    <message>
        <source>Every operator</source>
        <translation>显示所有算子</translation>
    </message>
    <message>
        <source>Other work</source>
        <translation>其他工作</translation>
    </message>
    <message>
        <source>Driver: other work</source>
        <translation>Driver：其他工作</translation>
    </message>
    <message>
        <source>Driver: %1</source>
        <translation>Driver：%1</translation>
    </message>
    <message>
        <source>Failed or killed tasks</source>
        <translation>失败或被杀的 Task</translation>
    </message>
    <message>
        <source>%1: %2 (%3)</source>
        <translation>%1：%2（%3）</translation>
    </message>
    <message>
        <source>Task times, shortest first</source>
        <translation>Task 耗时（从短到长）</translation>
    </message>
    <message>
        <source>GC time</source>
        <translation>GC 时间</translation>
    </message>
    <message>
        <source>Fetch wait</source>
        <translation>拉取等待</translation>
    </message>
    <message>
        <source>Input</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Shuffle read</source>
        <translation>Shuffle 读</translation>
    </message>
    <message>
        <source>Shuffle write</source>
        <translation>Shuffle 写</translation>
    </message>
    <message>
        <source>Per task</source>
        <translation>每个 Task</translation>
    </message>
    <message>
        <source>Least</source>
        <translation>最小</translation>
    </message>
    <message>
        <source>Median</source>
        <translation>中位数</translation>
    </message>
    <message>
        <source>Most</source>
        <translation>最大</translation>
    </message>
    <message>
        <source>%1 spilled</source>
        <translation>溢写 %1</translation>
    </message>
    <message>
        <source>no spill</source>
        <translation>无溢写</translation>
    </message>
    <message>
        <source>%1 in GC</source>
        <translation>GC 占 %1</translation>
    </message>
    <message>
        <source>%1 speculative</source>
        <translation>%1 个推测执行</translation>
    </message>
    <message>
        <source>%1 killed</source>
        <translation>%1 个被杀</translation>
    </message>
    <message>
        <source>on the critical path</source>
        <translation>位于关键路径</translation>
    </message>
    <message>
        <source>Stage</source>
        <translation>Stage</translation>
    </message>
    <message>
        <source>Work</source>
        <translation>工作内容</translation>
    </message>
    <message>
        <source>Longest</source>
        <translation>最长</translation>
    </message>
    <message>
        <source>The log lacks some of this stage&apos;s tasks.</source>
        <translation>日志缺少该 Stage 的部分 Task。</translation>
    </message>
    <message>
        <source>%1 failed</source>
        <translation>%1 个失败</translation>
    </message>
    <message>
        <source>No error was recorded.</source>
        <translation>没有记录错误。</translation>
    </message>
    <message>
        <source>Hot keys</source>
        <translation>热点 key</translation>
    </message>
    <message>
        <source>fails</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>n/a</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Lighter is faster. A thick line marks where the plan changes.</source>
        <translation>颜色越浅越快。粗线表示计划在此处改变。</translation>
    </message>
    <message>
        <source>Vary</source>
        <translation>改变</translation>
    </message>
    <message>
        <source>and</source>
        <translation>和</translation>
    </message>
    <message>
        <source>Click a point to apply it.</source>
        <translation>点击某个点即可应用。</translation>
    </message>
    <message>
        <source>nothing else</source>
        <translation>（无）</translation>
    </message>
    <message>
        <source>Sweeping…</source>
        <translation>正在扫描…</translation>
    </message>
    <message>
        <source>%1 in %2; median %3, longest %4</source>
        <translation>%1，用时 %2；中位数 %3，最长 %4</translation>
    </message>
    <message>
        <source>On the critical path</source>
        <translation>位于关键路径</translation>
    </message>
    <message>
        <source>Timeline of tasks</source>
        <translation>Task 时间线</translation>
    </message>
    <message>
        <source>This run has no tasks to show.</source>
        <translation>这次运行没有可显示的 Task。</translation>
    </message>
    <message>
        <source>read</source>
        <translation>读取</translation>
    </message>
    <message>
        <source>compute</source>
        <translation>计算</translation>
    </message>
    <message>
        <source>spill</source>
        <translation>溢写</translation>
    </message>
    <message>
        <source>write</source>
        <translation>写出</translation>
    </message>
    <message>
        <source>critical path</source>
        <translation>关键路径</translation>
    </message>
    <message>
        <source>straggler</source>
        <translation>长尾 Task</translation>
    </message>
    <message>
        <source>failed task</source>
        <translation>失败的 Task</translation>
    </message>
    <message>
        <source>killed task</source>
        <translation>被杀的 Task</translation>
    </message>
    <message>
        <source>no executor</source>
        <translation>没有 Executor</translation>
    </message>
    <message>
        <source>Executor %1 is gone</source>
        <translation>Executor %1 已退出</translation>
    </message>
    <message>
        <source>Executor %1 has not started</source>
        <translation>Executor %1 尚未启动</translation>
    </message>
    <message>
        <source>Local cores</source>
        <translation>本地核</translation>
    </message>
    <message>
        <source>Executor %1</source>
        <translation>Executor %1</translation>
    </message>
    <message>
        <source>Task %1 of stage %2: %3</source>
        <translation>Stage %2 的 Task %1：%3</translation>
    </message>
    <message>
        <source>1 task running</source>
        <translation>1 个 Task 在运行</translation>
    </message>
    <message>
        <source>%1 tasks running</source>
        <translation>%1 个 Task 在运行</translation>
    </message>
    <message>
        <source>read %1, compute %2, spill %3, write %4</source>
        <translation>读取 %1，计算 %2，溢写 %3，写出 %4</translation>
    </message>
    <message>
        <source>It is a speculative copy.</source>
        <translation>它是推测执行的副本。</translation>
    </message>
    <message>
        <source>It failed.</source>
        <translation>它失败了。</translation>
    </message>
    <message>
        <source>It was killed.</source>
        <translation>它被杀掉了。</translation>
    </message>
    <message>
        <source>Colour by stage</source>
        <translation>按 Stage 着色</translation>
    </message>
    <message>
        <source>Colour by phase</source>
        <translation>按工作类型着色</translation>
    </message>
    <message>
        <source>Scroll to zoom, drag to pan, and click a stage for its tasks.</source>
        <translation>滚动缩放，拖动平移，点击 Stage 查看其 Task。</translation>
    </message>
    <message>
        <source>Now: %1</source>
        <translation>当前：%1</translation>
    </message>
    <message>
        <source>Whole application</source>
        <translation>整个应用</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重新尝试</translation>
    </message>
    <message>
        <source>Trying settings, hints and rewrites…</source>
        <translation>正在尝试配置、提示和改写…</translation>
    </message>
    <message>
        <source>With a one-off change to a table</source>
        <translation>需要对表做一次性改动</translation>
    </message>
    <message>
        <source>For you to judge, since the result may differ</source>
        <translation>结果可能不同，请你判断</translation>
    </message>
    <message>
        <source>Tried and not recommended</source>
        <translation>已尝试但不推荐</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>说明</translation>
    </message>
    <message>
        <source>Seek the lowest cost</source>
        <translation>追求最低成本</translation>
    </message>
    <message>
        <source>List what does not apply</source>
        <translation>列出不适用的方案</translation>
    </message>
    <message>
        <source>on generated tables of up to %1 rows</source>
        <translation>使用最多 %1 行的生成表</translation>
    </message>
    <message>
        <source>Run the query for real, in this program, to see the predicted plan, rows and bytes beside what happens.</source>
        <translation>在本程序中真实运行查询，把预测的计划、行数和字节数与实际情况并排比较。</translation>
    </message>
    <message>
        <source>To check a scenario against this log, open the scenario and compare it with the log here.</source>
        <translation>要用这份日志核对某个场景，请打开该场景，再在这里与日志比较。</translation>
    </message>
    <message>
        <source>The event log of this query</source>
        <translation>该查询的事件日志</translation>
    </message>
    <message>
        <source>AQE&apos;s partition sizes and skew threshold were scaled down with the tables.</source>
        <translation>AQE 的分区大小和倾斜阈值已随表一起按比例缩小。</translation>
    </message>
    <message>
        <source>Running…</source>
        <translation>正在运行…</translation>
    </message>
    <message>
        <source>Run it</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Compare with a log…</source>
        <translation>与日志比较…</translation>
    </message>
    <message>
        <source>Show less</source>
        <translation>收起</translation>
    </message>
    <message>
        <source>Show all %1 lines</source>
        <translation>显示全部 %1 行</translation>
    </message>
</context>
<context>
    <name>lessons</name>
    <message>
        <source>Myth</source>
        <translation>误区</translation>
    </message>
    <message>
        <source>Fact</source>
        <translation>事实</translation>
    </message>
    <message>
        <source>Orders by city, broadcast</source>
        <translation>按城市关联订单：广播</translation>
    </message>
    <message>
        <source>The same tables under the default conf. The city table is broadcast, so the orders stay where they are and the hot city does no harm.</source>
        <translation>同样的表，使用默认配置。城市表被广播，订单留在原地，热点城市不会造成影响。</translation>
    </message>
    <message>
        <source>Orders by city, shuffled</source>
        <translation>按城市关联订单：Shuffle</translation>
    </message>
    <message>
        <source>30% of 200 million orders are in one city. With broadcasts and AQE off, one task gets them all. Try --conf spark.sql.adaptive.enabled=true, or --conf spark.sql.autoBroadcastJoinThreshold=10m.</source>
        <translation>2 亿条订单中有 30% 属于同一个城市。关闭广播和 AQE 后，它们全都落到一个 Task 上。试试开启 AQE，或把广播阈值设为 10m。</translation>
    </message>
    <message>
        <source>A 200 MB dimension on 50 executors</source>
        <translation>200 MB 维表，50 个 Executor</translation>
    </message>
    <message>
        <source>Ten times the table is about 10 GB across the cluster, before rows are padded and indexed. It also passes through the driver.</source>
        <translation>表大了十倍，全集群合计约 10 GB，这还没算行的对齐填充和索引。它还要经过 Driver。</translation>
    </message>
    <message>
        <source>A 20 MB dimension on 50 executors</source>
        <translation>20 MB 维表，50 个 Executor</translation>
    </message>
    <message>
        <source>Each executor holds its own copy: 50 times 20 MB is about 1 GB, before rows are padded and indexed.</source>
        <translation>每个 Executor 各持一份副本：50 × 20 MB 约为 1 GB，这还没算行的对齐填充和索引。</translation>
    </message>
    <message>
        <source>A broadcast that breaks maxResultSize</source>
        <translation>撑爆 maxResultSize 的广播</translation>
    </message>
    <message>
        <source>The threshold allows a 1.5 GB table, but its compressed rows must first be collected to the driver, which accepts 1 GiB.</source>
        <translation>阈值允许广播 1.5 GB 的表，但压缩后的行要先收集到 Driver，而 Driver 只接受 1 GiB。</translation>
    </message>
    <message>
        <source>A dirty user_id</source>
        <translation>user_id 脏数据</translation>
    </message>
    <message>
        <source>Visitors who are not logged in have user_id 0, and they are 20% of the clicks. One task gets them all, and the GROUP BY on the same key stops AQE from splitting it. Remove &quot;hot&quot; to see the clean run.</source>
        <translation>未登录访客的 user_id 都是 0，占点击量的 20%。它们全都落到一个 Task 上，而按同一个 key 的 GROUP BY 又使 AQE 无法拆分。去掉“hot”即可看到正常的运行。</translation>
    </message>
    <message>
        <source>Addresses in ranges</source>
        <translation>IP 地址匹配区间</translation>
    </message>
    <message>
        <source>40 million addresses are each tested against 3.5 million ranges. Binning both sides gives the join an equality.</source>
        <translation>4000 万个地址，每个都要与 350 万个区间比较。给两侧分箱，Join 就有了等值条件。</translation>
    </message>
    <message>
        <source>The 8 GiB ceiling</source>
        <translation>8 GiB 的天花板</translation>
    </message>
    <message>
        <source>A hint ignores the threshold, and the driver is large and has no result limit. Spark still refuses a relation of 8 GiB.</source>
        <translation>提示不受阈值限制，Driver 很大，也没有结果大小上限。Spark 仍然拒绝 8 GiB 的广播。</translation>
    </message>
    <message>
        <source>Buckets that still shuffle: unequal counts</source>
        <translation>分桶后仍有 Shuffle：桶数不同</translation>
    </message>
    <message>
        <source>Both tables are bucketed on the key, but into 432 and 34 buckets. --why gives the reason for each Exchange.</source>
        <translation>两张表都按 key 分桶，但桶数分别是 432 和 34。点击 Exchange 可以查看它存在的原因。</translation>
    </message>
    <message>
        <source>Buckets that still shuffle: unequal types</source>
        <translation>分桶后仍有 Shuffle：类型不同</translation>
    </message>
    <message>
        <source>The counts agree, but one key is an int and the other a bigint. Spark hashes the value after the cast, so the buckets do not match.</source>
        <translation>桶数相同，但一个 key 是 int，另一个是 bigint。Spark 对转换后的值求哈希，所以桶对不上。</translation>
    </message>
    <message>
        <source>Skew that AQE cannot see</source>
        <translation>AQE 看不见的数据倾斜</translation>
    </message>
    <message>
        <source>Each of 10,000 map tasks sends about 50 MB to one reducer and 10 KB to each of the others. Past 2,000 partitions it reports only the mean.</source>
        <translation>1 万个 map Task 各自向一个 reducer 发送约 50 MB，向其他每个发送 10 KB。分区数超过 2,000 后，它们只报告平均值。</translation>
    </message>
    <message>
        <source>A many-to-many explosion</source>
        <translation>多对多导致数据膨胀</translation>
    </message>
    <message>
        <source>One key has many rows on both sides. Its partition is too small for AQE to split, but its output is their product.</source>
        <translation>某个 key 在两侧都有很多行。它的分区太小，AQE 不会拆分，但输出是两侧行数的乘积。</translation>
    </message>
    <message>
        <source>Null keys in a left join</source>
        <translation>左连接中的 null key</translation>
    </message>
    <message>
        <source>A left join keeps the rows whose key is null, and they all hash to one partition. The aggregate on the key stops AQE from splitting it.</source>
        <translation>左连接会保留 key 为 null 的行，它们都哈希到同一个分区。按该 key 的聚合又使 AQE 无法拆分。</translation>
    </message>
    <message>
        <source>A raised threshold</source>
        <translation>调高的广播阈值</translation>
    </message>
    <message>
        <source>The threshold is compared with 200 MB of Parquet, but executors must hold the padded and indexed rows. Sweep spark.sql.autoBroadcastJoinThreshold to find the highest safe value.</source>
        <translation>阈值比较的是 200 MB 的 Parquet，而 Executor 要持有的是填充并建了索引的行。扫描 spark.sql.autoBroadcastJoinThreshold，找出最高的安全值。</translation>
    </message>
    <message>
        <source>A size reported as zero</source>
        <translation>大小被报告为零</translation>
    </message>
    <message>
        <source>A table format tells the planner that a 6 GB table has size 0, so Spark broadcasts it.</source>
        <translation>表格式告诉计划器，一张 6 GB 的表大小为 0，于是 Spark 广播了它。</translation>
    </message>
    <message>
        <source>A timeout on a tiny table</source>
        <translation>小表也会广播超时</translation>
    </message>
    <message>
        <source>With AQE off, the broadcast of 200 currencies waits for a slot behind the scan that feeds another broadcast.</source>
        <translation>关闭 AQE 时，200 种货币的广播排在另一个广播的扫描之后，一直等不到槽位。</translation>
    </message>
    <message>
        <source>Five left joins on one key</source>
        <translation>同一个 key 上的五次左连接</translation>
    </message>
    <message>
        <source>A left join keeps its left side&apos;s partitioning, so five joins on the same three columns shuffle each table once and nothing twice.</source>
        <translation>左连接保留左侧的分区方式，所以基于同样三列的五次 Join，每张表只 Shuffle 一次。</translation>
    </message>
    <message>
        <source>A hot product, collected</source>
        <translation>热门商品：collect_list</translation>
    </message>
    <message>
        <source>collect_list cannot shrink its rows before the shuffle, just as an RDD&apos;s groupByKey cannot. Every sale of the hot product goes to one task.</source>
        <translation>和 RDD 的 groupByKey 一样，collect_list 无法在 Shuffle 之前缩减数据。热门商品的每笔销售都落到一个 Task 上。</translation>
    </message>
    <message>
        <source>A hot product, summed</source>
        <translation>热门商品：求和</translation>
    </message>
    <message>
        <source>One product has 20% of the sales, but each map task sums its own rows first and sends one row for each product. Nothing is skewed.</source>
        <translation>一个商品占了 20% 的销量，但每个 map Task 先对自己的行求和，每个商品只发送一行，所以没有倾斜。</translation>
    </message>
    <message>
        <source>Sort-merge or broadcast</source>
        <translation>Sort Merge 还是广播</translation>
    </message>
    <message>
        <source>Equal keys must meet. Spark shuffles both tables, or copies the small one.</source>
        <translation>相同的 key 必须相遇。Spark 要么 Shuffle 两张表，要么复制小表。</translation>
    </message>
    <message>
        <source>sort merge</source>
        <translation>Sort Merge</translation>
    </message>
    <message>
        <source>broadcast</source>
        <translation>广播</translation>
    </message>
    <message>
        <source>With broadcasting off, a sort-merge join of these orders with a small city table shuffles {sort_merge.shuffled}. How much does a broadcast join shuffle?</source>
        <translation>关闭广播时，这些订单与一张很小的城市表做 Sort Merge Join，要 Shuffle {sort_merge.shuffled}。广播 Join 要 Shuffle 多少？</translation>
    </message>
    <message>
        <source>About the same</source>
        <translation>和原来差不多</translation>
    </message>
    <message>
        <source>About half</source>
        <translation>大约一半</translation>
    </message>
    <message>
        <source>Nothing</source>
        <translation>完全没有</translation>
    </message>
    <message>
        <source>The orders stay where they are read. Only the city table travels, as a {broadcast.built} hash table, and the query drops from {sort_merge.seconds} to {broadcast.seconds}.</source>
        <translation>订单在哪里读取就留在哪里。只有城市表以 {broadcast.built} 的哈希表形式传输，查询从 {sort_merge.seconds} 降到 {broadcast.seconds}。</translation>
    </message>
    <message>
        <source>Both tables crossed the network, and both were sorted.</source>
        <translation>两张表都经过了网络，也都排了序。</translation>
    </message>
    <message>
        <source>Only the small table travelled, and nothing was sorted.</source>
        <translation>只有小表被传输，而且没有排序。</translation>
    </message>
    <message>
        <source>Broadcast threshold</source>
        <translation>广播阈值</translation>
    </message>
    <message>
        <source>off</source>
        <translation>关</translation>
    </message>
    <message>
        <source>Raise the threshold past Spark&apos;s estimate of the city table, and watch the shuffles disappear.</source>
        <translation>把阈值调到 Spark 对城市表的估计值以上，看看 Shuffle 如何消失。</translation>
    </message>
    <message>
        <source>A broadcast moves the small table in place of the large one: {broadcast.seconds} against {sort_merge.seconds}.</source>
        <translation>广播用移动小表代替移动大表：{broadcast.seconds} 对 {sort_merge.seconds}。</translation>
    </message>
    <message>
        <source>If one side is small and Spark does not see it, name that side in a hint.</source>
        <translation>如果一侧很小而 Spark 没有发现，就用提示指明这一侧。</translation>
    </message>
    <message>
        <source>How do a sort-merge join and a broadcast join work, and how does Spark choose between them?</source>
        <translation>Sort Merge Join 和广播 Join 的原理是什么？Spark 如何在两者之间选择？</translation>
    </message>
    <message>
        <source>A join needs rows with equal keys in the same task. A sort-merge join hashes both tables by the key, writes them to disk, sends them over the network, sorts each partition and merges. It works at any size, but here it moves {sort_merge.shuffled} and takes {sort_merge.seconds}.</source>
        <translation>Join 要求 key 相同的行位于同一个 Task。Sort Merge Join 把两张表按 key 哈希、写盘、经网络传输，再对每个分区排序并归并。它适用于任何数据量，但在这里要传输 {sort_merge.shuffled}，耗时 {sort_merge.seconds}。</translation>
    </message>
    <message>
        <source>A broadcast join collects the small table on the driver, builds a hash table and gives every executor a copy. The large table is neither shuffled nor sorted, so no key can overload a task. Here it takes {broadcast.seconds}.</source>
        <translation>广播 Join 把小表收集到 Driver，构建哈希表，再给每个 Executor 一份副本。大表既不 Shuffle 也不排序，所以任何 key 都不会压垮某个 Task。这里耗时 {broadcast.seconds}。</translation>
    </message>
    <message>
        <source>Spark broadcasts when its estimate of one side, here {broadcast.estimate}, is within spark.sql.autoBroadcastJoinThreshold, or when a hint asks. The cost is memory on the driver and on every executor, and an outer join cannot broadcast the side whose rows it must keep.</source>
        <translation>当 Spark 对一侧的估计（这里是 {broadcast.estimate}）不超过 spark.sql.autoBroadcastJoinThreshold，或者有提示要求时，它就会广播。代价是 Driver 和每个 Executor 的内存；另外，外连接不能广播必须保留全部行的那一侧。</translation>
    </message>
    <message>
        <source>The memory bill</source>
        <translation>广播的内存账单</translation>
    </message>
    <message>
        <source>What a broadcast costs in memory, and which limit it breaks first.</source>
        <translation>广播要占多少内存，最先突破哪个上限。</translation>
    </message>
    <message>
        <source>ten times larger</source>
        <translation>放大十倍</translation>
    </message>
    <message>
        <source>shuffled</source>
        <translation>走 Shuffle</translation>
    </message>
    <message>
        <source>Spark estimates users at {broadcast.estimate} and broadcasts it to {broadcast.executors} executors. How much memory does that take across the cluster?</source>
        <translation>Spark 估计 users 有 {broadcast.estimate}，并把它广播给 {broadcast.executors} 个 Executor。整个集群要为此占用多少内存？</translation>
    </message>
    <message>
        <source>About the estimate</source>
        <translation>约等于估计值</translation>
    </message>
    <message>
        <source>The estimate on every executor</source>
        <translation>估计值乘以 Executor 数</translation>
    </message>
    <message>
        <source>More than that</source>
        <translation>比前两项都多</translation>
    </message>
    <message>
        <source>Each executor holds its own copy, and a copy is padded rows plus an index: {broadcast.executor_copy}, or {broadcast.cluster_copies} in all. The driver peaks at {broadcast.driver_peak} while it builds the table.</source>
        <translation>每个 Executor 各持一份副本，而副本是对齐填充后的行加上索引：每份 {broadcast.executor_copy}，合计 {broadcast.cluster_copies}。Driver 构建哈希表时的峰值为 {broadcast.driver_peak}。</translation>
    </message>
    <message>
        <source>The table was in memory once on the driver, and once more on every executor.</source>
        <translation>这张表在 Driver 的内存里有一份，在每个 Executor 上又各有一份。</translation>
    </message>
    <message>
        <source>Each task held only its own part of users.</source>
        <translation>每个 Task 只持有 users 中属于自己的那部分。</translation>
    </message>
    <message>
        <source>Rows in users</source>
        <translation>users 的行数</translation>
    </message>
    <message>
        <source>Grow the table, and see which gauge fills first.</source>
        <translation>把表调大，看看哪个指标先到上限。</translation>
    </message>
    <message>
        <source>A table that Spark estimates at {broadcast.estimate} takes {broadcast.cluster_copies} across the cluster.</source>
        <translation>Spark 估计为 {broadcast.estimate} 的表，在整个集群上占用 {broadcast.cluster_copies}。</translation>
    </message>
    <message>
        <source>Broadcast only the rows and columns that you need. If that is still too much, shuffle instead.</source>
        <translation>只广播需要的行和列。如果还是太大，就改走 Shuffle。</translation>
    </message>
    <message>
        <source>Where does a broadcast join use memory, and how can it fail?</source>
        <translation>广播 Join 在哪些地方占用内存？它会怎样失败？</translation>
    </message>
    <message>
        <source>A broadcast passes through the driver. Tasks send it the compressed rows, here {broadcast.collected}; it builds a hash table of {broadcast.built}, and holds {broadcast.driver_peak} at its peak.</source>
        <translation>广播要经过 Driver。各 Task 把压缩后的行发给它，这里是 {broadcast.collected}；它构建出 {broadcast.built} 的哈希表，峰值占用 {broadcast.driver_peak}。</translation>
    </message>
    <message>
        <source>Every executor then keeps one copy, which its cores share. The total is that copy, {broadcast.executor_copy}, times the executors: {broadcast.cluster_copies} for a table that Spark estimated at {broadcast.estimate}. Fewer, larger executors lower it.</source>
        <translation>之后每个 Executor 保留一份副本，供它的所有核共用。总量是每份副本的大小（{broadcast.executor_copy}）乘以 Executor 数：Spark 估计为 {broadcast.estimate} 的表，共占 {broadcast.cluster_copies}。使用更少、更大的 Executor 可以降低总量。</translation>
    </message>
    <message>
        <source>The limits come in order: spark.driver.maxResultSize on the collected bytes, a row limit, the driver&apos;s heap, a cap on the built table, then each executor&apos;s heap, and a timeout applies to the driver&apos;s part. A table ten times larger fails on the first, with {ten_times_larger.collected} to collect.</source>
        <translation>各项上限依次是：针对所收集字节数的 spark.driver.maxResultSize、行数上限、Driver 的堆、构建后的大小上限、每个 Executor 的堆；Driver 这一段还受超时限制。表放大十倍后要收集 {ten_times_larger.collected}，在第一关就会失败。</translation>
    </message>
    <message>
        <source>What Spark estimates</source>
        <translation>Spark 如何估计大小</translation>
    </message>
    <message>
        <source>Spark plans from file sizes. A filter shrinks the rows, but not the estimate.</source>
        <translation>Spark 按文件大小制定计划。过滤减少了行，却不改变估计。</translation>
    </message>
    <message>
        <source>no hint</source>
        <translation>无提示</translation>
    </message>
    <message>
        <source>hinted</source>
        <translation>加提示</translation>
    </message>
    <message>
        <source>with AQE</source>
        <translation>开启 AQE</translation>
    </message>
    <message>
        <source>The WHERE keeps so few users that their hash table would take {hinted.built}. With AQE off and no hint, which join does Spark plan?</source>
        <translation>WHERE 保留的用户极少，哈希表只需 {hinted.built}。关闭 AQE 且不加提示时，Spark 会选择哪种 Join？</translation>
    </message>
    <message>
        <source>A broadcast join</source>
        <translation>广播 Join</translation>
    </message>
    <message>
        <source>A sort-merge join</source>
        <translation>Sort Merge Join</translation>
    </message>
    <message>
        <source>Spark still estimates users at {hinted.estimate}: a filter counts as keeping every row, unless there are column statistics and spark.sql.cbo.enabled is on. AQE sees the true size and switches, but only once it has shuffled {with_AQE.shuffled}.</source>
        <translation>Spark 仍然估计 users 有 {hinted.estimate}：除非有列统计信息并开启 CBO，否则 Spark 假定过滤不减少行数。AQE 能看到真实大小并切换策略，但那时已经 Shuffle 了 {with_AQE.shuffled}。</translation>
    </message>
    <message>
        <source>Every event was shuffled to meet two users, because the plan was made before the filter ran.</source>
        <translation>为了匹配两个用户，所有事件都被 Shuffle 了，因为计划在过滤执行之前就定好了。</translation>
    </message>
    <message>
        <source>The hint told Spark what its estimate could not.</source>
        <translation>提示告诉了 Spark 它估计不出的事实。</translation>
    </message>
    <message>
        <source>no size</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>The rows never change. Only Spark&apos;s estimate does, and the plan follows the estimate.</source>
        <translation>数据始终没变，变的只是 Spark 的估计，而计划跟着估计走。</translation>
    </message>
    <message>
        <source>Spark plans from its estimate, not from the rows. A wrong one costs a shuffle of {no_hint.shuffled}.</source>
        <translation>Spark 依据估计而不是实际数据制定计划。估错一次的代价是 {no_hint.shuffled} 的 Shuffle。</translation>
    </message>
    <message>
        <source>When you know that a filter leaves little, say so with a hint. AQE finds out too, but only after the shuffle is written.</source>
        <translation>如果你知道过滤后所剩无几，就用提示告诉 Spark。AQE 也能发现，但要等到 Shuffle 写完之后。</translation>
    </message>
    <message>
        <source>One side of a join is tiny after its filter, yet Spark does not broadcast it. Why?</source>
        <translation>Join 的一侧过滤后非常小，Spark 却没有广播它。为什么？</translation>
    </message>
    <message>
        <source>The planner chooses a join before it has read a row. Its estimate is the size of the files, scaled by the width of the columns that the query keeps. Without the cost-based optimizer it ignores filters on the rows, and it uses the compressed size.</source>
        <translation>计划器在读到任何一行之前就选好了 Join 策略。它的估计是文件大小，再按查询保留的列宽缩放。不开启 CBO 时它不考虑对行的过滤，而且用的是压缩后的大小。</translation>
    </message>
    <message>
        <source>So the estimate can be too high or too low. Here it is {hinted.estimate} for a side that builds into {hinted.built}, and Spark shuffles {no_hint.shuffled} without need. A table that is well compressed or has old statistics can be underestimated, and broadcast when it should not be.</source>
        <translation>所以估计可能偏高，也可能偏低。这里估计为 {hinted.estimate}，构建出来却只有 {hinted.built}，Spark 白白 Shuffle 了 {no_hint.shuffled}。压缩率高或统计信息过期的表则可能被低估，在不该广播时被广播。</translation>
    </message>
    <message>
        <source>AQE corrects the first mistake from real shuffle sizes, after paying for the shuffle write: {with_AQE.seconds}, against {hinted.seconds} with a hint. Compare the estimate with the true size before you change the threshold.</source>
        <translation>AQE 能根据真实的 Shuffle 大小纠正前一种错误，但 Shuffle 写的代价已经付出：耗时 {with_AQE.seconds}，而加提示只需 {hinted.seconds}。修改阈值之前，先比较估计值和真实大小。</translation>
    </message>
    <message>
        <source>One hot key</source>
        <translation>一个热点 key</translation>
    </message>
    <message>
        <source>All rows of one key go to one task, however many partitions there are.</source>
        <translation>不管有多少分区，同一个 key 的行都进入同一个 Task。</translation>
    </message>
    <message>
        <source>skewed</source>
        <translation>数据倾斜</translation>
    </message>
    <message>
        <source>more partitions</source>
        <translation>增加分区</translation>
    </message>
    <message>
        <source>AQE and broadcasting are off. One city has a large share of the orders, and its task runs {skewed.longest_task} while the median takes {skewed.median_task}. What does going from {skewed.partitions} to {more_partitions.partitions} partitions do to that task?</source>
        <translation>AQE 和广播都已关闭。某个城市的订单占比很高，它的 Task 要运行 {skewed.longest_task}，而中位数只有 {skewed.median_task}。把分区数从 {skewed.partitions} 加到 {more_partitions.partitions}，这个 Task 会怎样？</translation>
    </message>
    <message>
        <source>About ten times faster</source>
        <translation>快十倍左右</translation>
    </message>
    <message>
        <source>About twice as fast</source>
        <translation>快一倍左右</translation>
    </message>
    <message>
        <source>Almost nothing</source>
        <translation>几乎不变</translation>
    </message>
    <message>
        <source>Equal keys have equal hashes, so the hot city stays in one partition. Its task still reads {more_partitions.busiest_task_rows} rows and takes {more_partitions.longest_task}. Only the tasks that were already short get shorter.</source>
        <translation>key 相同则哈希值相同，热点城市仍在一个分区里。它的 Task 仍要读取 {more_partitions.busiest_task_rows} 行，耗时 {more_partitions.longest_task}。变短的只是那些本来就短的 Task。</translation>
    </message>
    <message>
        <source>One task did most of the work.</source>
        <translation>一个 Task 干了大部分的活。</translation>
    </message>
    <message>
        <source>More partitions thinned out the other tasks, and left the hot one as it was.</source>
        <translation>增加分区减轻了其他 Task 的负担，热点 Task 却原封不动。</translation>
    </message>
    <message>
        <source>No row moved by its key, so the hot key stayed spread over all the tasks.</source>
        <translation>没有行按 key 移动，所以热点 key 仍分散在所有 Task 上。</translation>
    </message>
    <message>
        <source>Shuffle partitions</source>
        <translation>Shuffle 分区数</translation>
    </message>
    <message>
        <source>Add partitions, and every bar shrinks but one.</source>
        <translation>调大分区数，柱子都会变矮，只有一根例外。</translation>
    </message>
    <message>
        <source>All rows of a key go to one task. With ten times as many partitions, it still takes {more_partitions.longest_task}.</source>
        <translation>同一个 key 只会落到一个 Task。分区数加到十倍，它仍要 {more_partitions.longest_task}。</translation>
    </message>
    <message>
        <source>Avoid the shuffle if the other side is small. If it is not, let AQE split the partition, or salt the key.</source>
        <translation>如果另一侧很小，就避免 Shuffle；否则让 AQE 拆分该分区，或者给 key 加盐。</translation>
    </message>
    <message>
        <source>What is data skew, and why do more partitions or executors not cure it?</source>
        <translation>什么是数据倾斜？为什么增加分区或 Executor 解决不了？</translation>
    </message>
    <message>
        <source>A shuffle sends a row to the partition that its key hashes to, and a stage ends when its last task does. A key with a large share of the rows therefore sets the time of the whole stage: {skewed.longest_task} here, beside a median of {skewed.median_task}.</source>
        <translation>Shuffle 把每一行发到其 key 哈希所得的分区，而 Stage 要等最后一个 Task 结束。所以占比很高的 key 决定了整个 Stage 的耗时：这里是 {skewed.longest_task}，而中位数只有 {skewed.median_task}。</translation>
    </message>
    <message>
        <source>More partitions or executors cannot divide one key. The query takes {skewed.seconds} in {skewed.partitions} partitions, and {more_partitions.seconds} in {more_partitions.partitions}.</source>
        <translation>再多的分区或 Executor 也拆不开一个 key。查询在 {skewed.partitions} 个分区时耗时 {skewed.seconds}，在 {more_partitions.partitions} 个分区时耗时 {more_partitions.seconds}。</translation>
    </message>
    <message>
        <source>Recognise it by the gap between the longest and the median task, then count rows by key. The fixes, cheapest first: drop the key if it is invalid; broadcast the other side, which here gives {broadcast.seconds}; let AQE split the partition; or salt the key.</source>
        <translation>先从最长 Task 与中位数的差距识别倾斜，再按 key 统计行数。解决办法按代价从低到高：key 无效就直接过滤掉；广播另一侧，这里只需 {broadcast.seconds}；让 AQE 拆分该分区；或者给 key 加盐。</translation>
    </message>
    <message>
        <source>Salting</source>
        <translation>加盐</translation>
    </message>
    <message>
        <source>Give a hot key several sub-keys, and copy its match once for each.</source>
        <translation>把热点 key 打散成多个子 key，并为每个子 key 复制一份与它匹配的行。</translation>
    </message>
    <message>
        <source>plain</source>
        <translation>普通 Join</translation>
    </message>
    <message>
        <source>salted</source>
        <translation>加盐</translation>
    </message>
    <message>
        <source>AQE and broadcasting are off. We add a salt column that spreads the hot city&apos;s orders, and copy that city&apos;s row once for each salt. The plain join returns {plain.rows} rows. How many does the salted join return?</source>
        <translation>AQE 和广播都已关闭。我们增加一个盐值列来打散热点城市的订单，并按盐值个数复制该城市的那一行。普通 Join 返回 {plain.rows} 行，加盐后返回多少行？</translation>
    </message>
    <message>
        <source>Fewer</source>
        <translation>更少</translation>
    </message>
    <message>
        <source>The same</source>
        <translation>一样多</translation>
    </message>
    <message>
        <source>Many more</source>
        <translation>多得多</translation>
    </message>
    <message>
        <source>Each order has one salt, so it meets exactly one of the copies. The busiest task reads {salted.busiest_task_rows} rows in place of {plain.busiest_task_rows}, and the query takes {salted.seconds} in place of {plain.seconds}.</source>
        <translation>每条订单只有一个盐值，所以恰好匹配一份副本。最忙的 Task 读取的行数从 {plain.busiest_task_rows} 降到 {salted.busiest_task_rows}，查询耗时从 {plain.seconds} 降到 {salted.seconds}。</translation>
    </message>
    <message>
        <source>One task joined all the rows of key 1.</source>
        <translation>key 1 的所有行都由一个 Task 处理。</translation>
    </message>
    <message>
        <source>With three salts, key 1 was shared among three tasks, and each order still met its city once.</source>
        <translation>用三个盐值，key 1 由三个 Task 分担，而每条订单仍然只匹配一次城市。</translation>
    </message>
    <message>
        <source>Salts</source>
        <translation>盐值个数</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>8</source>
        <translation>8</translation>
    </message>
    <message>
        <source>16</source>
        <translation>16</translation>
    </message>
    <message>
        <source>32</source>
        <translation>32</translation>
    </message>
    <message>
        <source>128</source>
        <translation>128</translation>
    </message>
    <message>
        <source>The tall bar breaks into one for each salt. The gain ends when they are as short as the rest.</source>
        <translation>最高的柱子按盐值分成多根。等它们和其他柱子一样矮，收益就到头了。</translation>
    </message>
    <message>
        <source>Salts turn one long task into many short ones: {plain.longest_task} becomes {salted.longest_task}.</source>
        <translation>加盐把一个长 Task 变成许多短 Task：从 {plain.longest_task} 降到 {salted.longest_task}。</translation>
    </message>
    <message>
        <source>Salt only the hot key, take the salt from the row itself, and copy the other side&apos;s row once for each salt.</source>
        <translation>只给热点 key 加盐，盐值由行本身算出，并按盐值个数复制另一侧的行。</translation>
    </message>
    <message>
        <source>How does salting cure a skewed join, and what can go wrong?</source>
        <translation>加盐如何解决 Join 的数据倾斜？可能出什么问题？</translation>
    </message>
    <message>
        <source>Salting widens the join key. Rows of the hot key get a salt spread over a small range; the other side&apos;s matching row is copied once for each salt; the join is on the key and the salt. One task&apos;s work becomes many: the longest falls from {plain.longest_task} to {salted.longest_task}.</source>
        <translation>加盐就是扩展 Join key。热点 key 的行得到一个小范围内均匀分布的盐值，另一侧与之匹配的行按盐值个数复制，然后按 key 和盐值做 Join。一个 Task 的工作分给了多个：最长 Task 从 {plain.longest_task} 降到 {salted.longest_task}。</translation>
    </message>
    <message>
        <source>Salt only the hot keys, or the whole other side is multiplied. Keep the salt in its own column, since a prefix can collide with a real key. Derive it from the row, so that a retried task gives the same answer. Never copy the side that an outer join preserves.</source>
        <translation>只给热点 key 加盐，否则另一侧会整体膨胀。盐值要单独放一列，因为拼前缀可能与真实的 key 冲突。盐值要由行本身算出，这样 Task 重试时结果才一致。绝不要复制外连接要保留的那一侧。</translation>
    </message>
    <message>
        <source>It is the last resort, because it changes the query. It also has a price: a sort on two columns is slower than a sort on one, so two or three salts can lose more than they gain. Try a broadcast and AQE&apos;s skew split first.</source>
        <translation>加盐要改查询，所以是最后的手段。它也有代价：按两列排序比按一列慢，只用两三个盐值可能得不偿失。请先尝试广播和 AQE 的倾斜拆分。</translation>
    </message>
    <message>
        <source>Two-phase aggregation</source>
        <translation>两阶段聚合</translation>
    </message>
    <message>
        <source>Spark already sums on the map side. Salting an aggregate helps only where it cannot.</source>
        <translation>Spark 本来就会在 map 端预聚合。只有做不到这一点时，给聚合加盐才有用。</translation>
    </message>
    <message>
        <source>sum</source>
        <translation>sum</translation>
    </message>
    <message>
        <source>salted sum</source>
        <translation>加盐的 sum</translation>
    </message>
    <message>
        <source>collect list</source>
        <translation>collect_list</translation>
    </message>
    <message>
        <source>One product has a large share of the sales. Does summing in two salted phases speed this query up?</source>
        <translation>某个商品的销量占比很高。加盐后分两阶段求和，能让这个查询变快吗？</translation>
    </message>
    <message>
        <source>Yes, it removes the straggler</source>
        <translation>能，它消除了长尾 Task</translation>
    </message>
    <message>
        <source>No, there is no straggler</source>
        <translation>不能，本来就没有长尾 Task</translation>
    </message>
    <message>
        <source>The hot product crossed the network once for each task, however many sales it had.</source>
        <translation>不管有多少笔销售，热门商品在每个 Task 中都只发送一行。</translation>
    </message>
    <message>
        <source>A list is as large as its rows, so every amount of the hot product still reached one task.</source>
        <translation>列表和原始行一样大，所以热门商品的每笔金额仍然都到了一个 Task。</translation>
    </message>
    <message>
        <source>Aggregate</source>
        <translation>Aggregate</translation>
    </message>
    <message>
        <source>collect_list</source>
        <translation>collect_list</translation>
    </message>
    <message>
        <source>Spark&apos;s own partial sums leave {sum.shuffled} to shuffle. A list cannot shrink, and shuffles {collect_list.shuffled}.</source>
        <translation>Spark 自带的预聚合只留下 {sum.shuffled} 需要 Shuffle。列表无法缩减，要 Shuffle {collect_list.shuffled}。</translation>
    </message>
    <message>
        <source>Do not salt a sum. If you collect a list only to count or sum it, use count or sum directly.</source>
        <translation>不要给 sum 加盐。如果列表之后只是用来汇总，就直接换成相应的聚合函数。</translation>
    </message>
    <message>
        <source>What is two-phase aggregation, and when is it worth writing by hand?</source>
        <translation>什么是两阶段聚合？什么时候值得手写？</translation>
    </message>
    <message>
        <source>Spark aggregates in two phases by itself: a partial aggregate in each map task, then a final one after the shuffle. For sum, count, min, max and avg, a hot key crosses the network once for each map task, however many rows it has. This sum shuffles {sum.shuffled} and takes {sum.seconds}.</source>
        <translation>Spark 本身就分两阶段聚合：每个 map Task 先做局部聚合，Shuffle 之后再做最终聚合。对于 sum、count、min、max 和 avg，热点 key 不管有多少行，在每个 map Task 中都只发送一行。这里的 sum 只 Shuffle {sum.shuffled}，耗时 {sum.seconds}。</translation>
    </message>
    <message>
        <source>Salting such an aggregate only adds work: {salted_sum.shuffles} shuffles and {salted_sum.seconds}.</source>
        <translation>给这类聚合加盐只会增加工作量：{salted_sum.shuffles} 次 Shuffle，耗时 {salted_sum.seconds}。</translation>
    </message>
    <message>
        <source>Null and dirty keys</source>
        <translation>null key 与脏数据</translation>
    </message>
    <message>
        <source>Keys that mean &quot;nobody&quot; match nothing, but they still all go to one task.</source>
        <translation>表示“没有人”的 key 什么也匹配不到，却仍然全都落到一个 Task 上。</translation>
    </message>
    <message>
        <source>left join</source>
        <translation>左连接</translation>
    </message>
    <message>
        <source>inner join</source>
        <translation>内连接</translation>
    </message>
    <message>
        <source>nulls set apart</source>
        <translation>单独处理 null</translation>
    </message>
    <message>
        <source>AQE is off. Many events have a null user_id, which cannot match a user. In which join do they overload a task?</source>
        <translation>AQE 已关闭。很多事件的 user_id 是 null，匹配不到任何用户。在哪种 Join 里它们会压垮一个 Task？</translation>
    </message>
    <message>
        <source>The inner join</source>
        <translation>内连接</translation>
    </message>
    <message>
        <source>The left join</source>
        <translation>左连接</translation>
    </message>
    <message>
        <source>Both</source>
        <translation>两种都会</translation>
    </message>
    <message>
        <source>An inner join drops null keys before the shuffle. A left join must keep those rows, and they all have the same hash: one task reads {left_join.busiest_task_rows} rows, against {inner_join.busiest_task_rows}.</source>
        <translation>内连接在 Shuffle 之前就丢弃 null key。左连接必须保留这些行，而它们的哈希值都相同：一个 Task 要读取 {left_join.busiest_task_rows} 行，内连接则只有 {inner_join.busiest_task_rows} 行。</translation>
    </message>
    <message>
        <source>A left join must keep the null rows, so they all went to one task.</source>
        <translation>左连接必须保留 null 行，所以它们全都到了一个 Task。</translation>
    </message>
    <message>
        <source>The nulls never reached the shuffle, but they are not in the result either.</source>
        <translation>null 没有进入 Shuffle，但也不在结果里。</translation>
    </message>
    <message>
        <source>The result is that of the left join, and the nulls never left their tasks.</source>
        <translation>结果与左连接相同，而 null 行从未离开各自的 Task。</translation>
    </message>
    <message>
        <source>Share of null keys</source>
        <translation>null key 的占比</translation>
    </message>
    <message>
        <source>With hundreds of partitions, even a small share is many times the load of an average task.</source>
        <translation>有几百个分区时，即使占比很小，null 的行数也是 Task 平均行数的许多倍。</translation>
    </message>
    <message>
        <source>Rows that cannot match anything make one task read {left_join.busiest_task_rows} rows.</source>
        <translation>什么也匹配不到的行，让一个 Task 读取了 {left_join.busiest_task_rows} 行。</translation>
    </message>
    <message>
        <source>Let the null rows skip the join, and add them back. The result is the same.</source>
        <translation>让 null 行绕过 Join，再把它们合并回来，结果不变。</translation>
    </message>
    <message>
        <source>Why do null keys skew a left join but not an inner join, and what do you do about it?</source>
        <translation>为什么 null key 会让左连接倾斜，却不影响内连接？该怎么处理？</translation>
    </message>
    <message>
        <source>Null never equals anything, so Spark filters null keys out of an inner join by itself. On the preserved side of an outer join it cannot, and they all land in one partition: the longest task here takes {left_join.longest_task}.</source>
        <translation>null 不等于任何值，所以内连接中 Spark 会自行过滤掉 null key。在外连接的保留侧它不能这样做，这些行全都落到一个分区：这里最长的 Task 耗时 {left_join.longest_task}。</translation>
    </message>
    <message>
        <source>Filtering them would change the result. Let them bypass the join and add them back with UNION ALL, which gives {nulls_set_apart.seconds} in place of {left_join.seconds}, or give them random keys that match nothing.</source>
        <translation>过滤掉它们会改变结果。可以让它们绕过 Join 再用 UNION ALL 合并回来，耗时从 {left_join.seconds} 降到 {nulls_set_apart.seconds}；也可以给它们换上匹配不到任何行的随机 key。</translation>
    </message>
    <message>
        <source>Placeholders such as 0, -1 or an empty string are worse: to Spark they are ordinary keys, so they skew inner joins too, and they multiply if both sides have them. Count rows by key before you tune anything.</source>
        <translation>0、-1 或空字符串之类的占位值更麻烦：在 Spark 看来它们是普通的 key，所以内连接也会倾斜，如果两侧都有，行数还会相乘。调优之前，先按 key 统计行数。</translation>
    </message>
    <message>
        <source>AQE&apos;s three tricks</source>
        <translation>AQE 的三招</translation>
    </message>
    <message>
        <source>With real sizes, Spark merges, splits, or switches to a broadcast.</source>
        <translation>有了真实大小，Spark 会合并、拆分，或改用广播。</translation>
    </message>
    <message>
        <source>AQE off</source>
        <translation>关闭 AQE</translation>
    </message>
    <message>
        <source>AQE on</source>
        <translation>开启 AQE</translation>
    </message>
    <message>
        <source>may broadcast</source>
        <translation>允许广播</translation>
    </message>
    <message>
        <source>With AQE and broadcasting off, this skewed join shuffles {AQE_off.shuffled} and takes {AQE_off.seconds}. With AQE on it takes {AQE_on.seconds}. How much does it shuffle then?</source>
        <translation>关闭 AQE 和广播时，这个倾斜的 Join 要 Shuffle {AQE_off.shuffled}，耗时 {AQE_off.seconds}。开启 AQE 后耗时 {AQE_on.seconds}。这时它要 Shuffle 多少？</translation>
    </message>
    <message>
        <source>About a third less</source>
        <translation>少了约三分之一</translation>
    </message>
    <message>
        <source>Hardly any</source>
        <translation>几乎为零</translation>
    </message>
    <message>
        <source>AQE learns sizes from the shuffle, so the shuffle is already written. What changes is how it is read: {AQE_on.reducers} tasks in place of {AQE_off.reducers}, and the busiest reads {AQE_on.busiest_task_rows} rows in place of {AQE_off.busiest_task_rows}.</source>
        <translation>AQE 是从 Shuffle 得知大小的，所以 Shuffle 已经写完了。改变的是读取方式：Task 数从 {AQE_off.reducers} 变为 {AQE_on.reducers}，最忙的 Task 读取的行数从 {AQE_off.busiest_task_rows} 降到 {AQE_on.busiest_task_rows}。</translation>
    </message>
    <message>
        <source>The rows were written as without AQE. Only the way that they were read changed.</source>
        <translation>写出的行和不开 AQE 时一样，只有读取方式变了。</translation>
    </message>
    <message>
        <source>The shuffle was written for nothing, but the sort and the hot task were avoided.</source>
        <translation>Shuffle 白写了，但省掉了排序，也避免了热点 Task。</translation>
    </message>
    <message>
        <source>Advisory partition size</source>
        <translation>建议分区大小</translation>
    </message>
    <message>
        <source>The strip under the bars shows what each task reads. The hot partition is cut up, and its neighbours are merged.</source>
        <translation>柱子下方的色带表示每个 Task 读取的范围。热点分区被拆开，相邻的分区被合并。</translation>
    </message>
    <message>
        <source>AQE changes how a shuffle is read, not what is written. The longest task falls from {AQE_off.longest_task} to {AQE_on.longest_task}.</source>
        <translation>AQE 改变的是 Shuffle 的读法，而不是写出的内容。最长 Task 从 {AQE_off.longest_task} 降到 {AQE_on.longest_task}。</translation>
    </message>
    <message>
        <source>AQE is on by default from Spark 3.2. If it leaves a skewed partition whole, lower the skew factor and the size threshold.</source>
        <translation>从 Spark 3.2 起 AQE 默认开启。如果它没有拆分倾斜的分区，就调低倾斜因子和大小阈值。</translation>
    </message>
    <message>
        <source>What does adaptive query execution do for a join, and what can it not do?</source>
        <translation>自适应查询执行（AQE）能为 Join 做什么？又有什么做不到？</translation>
    </message>
    <message>
        <source>Adaptive execution stops at each shuffle, looks at the sizes that the map tasks report, and plans the rest again. It merges small neighbouring partitions, so a high partition count costs little.</source>
        <translation>自适应执行在每次 Shuffle 处停下来，查看 map Task 报告的大小，再重新规划剩余部分。它会合并相邻的小分区，所以分区数设得大一些代价很小。</translation>
    </message>
    <message>
        <source>It splits a partition that is both over a size threshold and several times the median, and reads the other side&apos;s partition once for each part. Here that cuts the longest task from {AQE_off.longest_task} to {AQE_on.longest_task}.</source>
        <translation>分区既超过大小阈值、又是中位数的若干倍时，它会拆分该分区，并为每一块各读一次另一侧的对应分区。这里最长 Task 因此从 {AQE_off.longest_task} 降到 {AQE_on.longest_task}。</translation>
    </message>
    <message>
        <source>And it turns a sort-merge join into a broadcast if one side proves small, which here takes {may_broadcast.seconds}, with {may_broadcast.shuffled} already shuffled. It cannot split an aggregate, a window or a full outer join, it judges input and not output, and by default it does not split if the next operator relies on the join&apos;s partitioning.</source>
        <translation>如果发现一侧很小，它还会把 Sort Merge Join 改为广播，这里耗时 {may_broadcast.seconds}，此前已经 Shuffle 了 {may_broadcast.shuffled}。它不能拆分聚合、窗口和全外连接；它只看输入不看输出；如果下一个算子依赖 Join 的分区方式，默认也不会拆分。</translation>
    </message>
    <message>
        <source>Five joins on one key</source>
        <translation>同一个 key 上的五次 Join</translation>
    </message>
    <message>
        <source>A join&apos;s output stays partitioned by its key, so a chain shuffles each table once.</source>
        <translation>Join 的输出仍按它的 key 分区，所以一串 Join 里每张表只 Shuffle 一次。</translation>
    </message>
    <message>
        <source>one key</source>
        <translation>同一个 key</translation>
    </message>
    <message>
        <source>repartitioned first</source>
        <translation>先重分区</translation>
    </message>
    <message>
        <source>five keys</source>
        <translation>五个不同的 key</translation>
    </message>
    <message>
        <source>Six large tables are chained by five left joins on the same key. How many shuffles does Spark plan?</source>
        <translation>六张大表按同一个 key 做五次左连接。Spark 会安排几次 Shuffle？</translation>
    </message>
    <message>
        <source>Two</source>
        <translation>两次</translation>
    </message>
    <message>
        <source>Six</source>
        <translation>六次</translation>
    </message>
    <message>
        <source>Ten</source>
        <translation>十次</translation>
    </message>
    <message>
        <source>One for each table. A left join leaves its rows partitioned and sorted by the left key, which is what the next join needs. Repartitioning first still makes {repartitioned_first.shuffles}; only five different keys make {five_keys.shuffles}.</source>
        <translation>每张表一次。左连接的输出已按左侧的 key 分区并排序，正好满足下一个 Join 的需要。先重分区仍是 {repartitioned_first.shuffles} 次；只有五个 key 各不相同时才是 {five_keys.shuffles} 次。</translation>
    </message>
    <message>
        <source>Each table was shuffled once, and the growing result never moved.</source>
        <translation>每张表只 Shuffle 了一次，越来越大的中间结果始终没有移动。</translation>
    </message>
    <message>
        <source>Joins</source>
        <translation>Join 次数</translation>
    </message>
    <message>
        <source>1</source>
        <translation>1</translation>
    </message>
    <message>
        <source>2</source>
        <translation>2</translation>
    </message>
    <message>
        <source>3</source>
        <translation>3</translation>
    </message>
    <message>
        <source>4</source>
        <translation>4</translation>
    </message>
    <message>
        <source>5</source>
        <translation>5</translation>
    </message>
    <message>
        <source>Each join adds one Exchange, for the new table. None appears between the joins.</source>
        <translation>每多一个 Join，就在新表那一侧多一个 Exchange。Join 与 Join 之间没有 Exchange。</translation>
    </message>
    <message>
        <source>On one key, each table is shuffled once. On five keys, the growing result is shuffled again for each join.</source>
        <translation>key 相同时，每张表只 Shuffle 一次。五个 key 各不相同时，每个 Join 都要把越来越大的中间结果再 Shuffle 一遍。</translation>
    </message>
    <message>
        <source>Keep joins on the same key next to each other, and do not repartition by hand.</source>
        <translation>把 key 相同的 Join 写在一起，不要手动重分区。</translation>
    </message>
    <message>
        <source>Five tables are joined to a sixth on the same key. How many shuffles are there, and would repartitioning first help?</source>
        <translation>五张表按同一个 key 与第六张表 Join，共有几次 Shuffle？先重分区有用吗？</translation>
    </message>
    <message>
        <source>Spark adds a shuffle only where an operator&apos;s input is not already partitioned as it needs. A left join keeps its left side&apos;s partitioning and order, so a chain on one key takes {one_key.shuffles} shuffles, {one_key.shuffled} in all, and runs every join in one stage.</source>
        <translation>只有算子的输入还没有按需要分区时，Spark 才会加 Shuffle。左连接保留左侧的分区方式和顺序，所以同一个 key 上的一串 Join 需要 {one_key.shuffles} 次 Shuffle，共 {one_key.shuffled}，而且所有 Join 都在一个 Stage 里执行。</translation>
    </message>
    <message>
        <source>Repartitioning each table by hand does the same shuffle: {repartitioned_first.shuffled}. It can also stop AQE from splitting skew, and it forces a shuffle on a table that could have been broadcast.</source>
        <translation>手动给每张表重分区，做的是同样的 Shuffle：{repartitioned_first.shuffled}。它还可能妨碍 AQE 拆分倾斜，并迫使本可以广播的表也走 Shuffle。</translation>
    </message>
    <message>
        <source>A change of key is expensive, because it shuffles the growing result again: {five_keys.shuffled} here. Put joins that share a key next to each other, and broadcast the small tables.</source>
        <translation>换 key 的代价很高，因为要把越来越大的中间结果再 Shuffle 一遍：这里是 {five_keys.shuffled}。把 key 相同的 Join 放在一起，并广播小表。</translation>
    </message>
    <message>
        <source>Buckets</source>
        <translation>分桶</translation>
    </message>
    <message>
        <source>Pay for the shuffle once, when the table is written.</source>
        <translation>在写表时一次性付清 Shuffle 的代价。</translation>
    </message>
    <message>
        <source>no buckets</source>
        <translation>不分桶</translation>
    </message>
    <message>
        <source>events only</source>
        <translation>只有 events 分桶</translation>
    </message>
    <message>
        <source>both</source>
        <translation>都分桶</translation>
    </message>
    <message>
        <source>Unbucketed, this join shuffles {no_buckets.shuffled}. We bucket events by user_id and leave users as it is. What is shuffled now?</source>
        <translation>不分桶时，这个 Join 要 Shuffle {no_buckets.shuffled}。我们把 events 按 user_id 分桶，users 保持不变。现在哪些表要 Shuffle？</translation>
    </message>
    <message>
        <source>Both tables still</source>
        <translation>仍然是两张表</translation>
    </message>
    <message>
        <source>Only users</source>
        <translation>只有 users</translation>
    </message>
    <message>
        <source>Spark shuffles users to match the buckets of events: {events_only.shuffled}. With both tables in the same number of buckets, no shuffle is left.</source>
        <translation>Spark 对 users 做 Shuffle 来对齐 events 的桶：{events_only.shuffled}。两张表桶数相同时，就完全没有 Shuffle 了。</translation>
    </message>
    <message>
        <source>The large table stayed where it was read.</source>
        <translation>大表在哪里读取就留在了哪里。</translation>
    </message>
    <message>
        <source>The shuffle was paid for once, when the tables were written.</source>
        <translation>Shuffle 的代价在写表时已经一次付清。</translation>
    </message>
    <message>
        <source>Buckets of users</source>
        <translation>users 的桶数</translation>
    </message>
    <message>
        <source>Only a count equal to that of events removes the last Exchange.</source>
        <translation>只有桶数与 events 相同，才能去掉最后一个 Exchange。</translation>
    </message>
    <message>
        <source>Each bucketed table is one shuffle fewer: {no_buckets.shuffled}, then {events_only.shuffled}, then nothing.</source>
        <translation>每给一张表分桶就少一次 Shuffle：从 {no_buckets.shuffled} 到 {events_only.shuffled}，再到零。</translation>
    </message>
    <message>
        <source>Write both tables with the same key, type and number of buckets, and read them through the catalog.</source>
        <translation>用相同的 key、类型和桶数写两张表，并通过 Catalog 读取。</translation>
    </message>
    <message>
        <source>How does bucketing remove a join&apos;s shuffle, and when does it fail to?</source>
        <translation>分桶如何消除 Join 的 Shuffle？什么时候会失效？</translation>
    </message>
    <message>
        <source>A bucketed table is stored already hashed by a key into a fixed number of buckets, and the catalog tells the planner so. A join on that key can skip the table&apos;s shuffle: {no_buckets.seconds} becomes {both.seconds}.</source>
        <translation>分桶表在存储时已按 key 哈希到固定数量的桶里，Catalog 会把这一点告诉计划器。按该 key 做 Join 就可以省掉这张表的 Shuffle。两张表都分桶时，耗时从 {no_buckets.seconds} 降到 {both.seconds}。</translation>
    </message>
    <message>
        <source>One bucketed side is enough to save that side&apos;s shuffle. To save both, the counts must be equal and the keys of the same type, since a cast hides the bucketing. By default the sorts remain.</source>
        <translation>只有一侧分桶，也足以省掉这一侧的 Shuffle。要两侧都省，桶数必须相同，key 的类型也必须相同，因为类型转换会使分桶失效。默认情况下排序仍然存在。</translation>
    </message>
    <message>
        <source>Bucketing helps when a table is written once and joined often on the same key. The bucket count fixes the number of tasks, and with no shuffle AQE can neither merge nor split them, so a hot key stays hot.</source>
        <translation>表写入一次、又经常按同一个 key 做 Join 时，分桶才划算。桶数决定了 Task 数，而没有 Shuffle，AQE 就既不能合并也不能拆分，所以热点 key 依旧是热点。</translation>
    </message>
    <message>
        <source>The range-join trap</source>
        <translation>范围 Join 的陷阱</translation>
    </message>
    <message>
        <source>With no equality in the condition, every row meets every row.</source>
        <translation>条件里没有等值判断，每一行就要和每一行比较。</translation>
    </message>
    <message>
        <source>between</source>
        <translation>BETWEEN</translation>
    </message>
    <message>
        <source>binned</source>
        <translation>分箱</translation>
    </message>
    <message>
        <source>The table of ranges is only {between.estimate}, so Spark broadcasts it. How does it find the range for each visit?</source>
        <translation>区间表只有 {between.estimate}，所以 Spark 广播了它。Spark 如何为每条访问记录找到所属的区间？</translation>
    </message>
    <message>
        <source>A hash lookup</source>
        <translation>哈希查找</translation>
    </message>
    <message>
        <source>A binary search</source>
        <translation>二分查找</translation>
    </message>
    <message>
        <source>It tries every range</source>
        <translation>逐个尝试所有区间</translation>
    </message>
    <message>
        <source>There is no equality to hash or sort on, so the plan is a nested loop: {between.comparisons} comparisons, in {between.seconds}. Joining on a bin of the address first takes {binned.seconds}.</source>
        <translation>没有可用于哈希或排序的等值条件，计划只能是嵌套循环：比较 {between.comparisons} 次，耗时 {between.seconds}。先按地址分箱再 Join 只需 {binned.seconds}。</translation>
    </message>
    <message>
        <source>Every address was tested against every range.</source>
        <translation>每个地址都与每个区间做了比较。</translation>
    </message>
    <message>
        <source>With bins 10 wide, an address was tested only against the ranges of its bin.</source>
        <translation>按宽度 10 分箱后，一个地址只与同一个箱里的区间比较。</translation>
    </message>
    <message>
        <source>Width of a bin</source>
        <translation>分箱宽度</translation>
    </message>
    <message>
        <source>no bins</source>
        <translation>不分箱</translation>
    </message>
    <message>
        <source>1,000,000,000</source>
        <translation>1,000,000,000</translation>
    </message>
    <message>
        <source>100,000,000</source>
        <translation>100,000,000</translation>
    </message>
    <message>
        <source>10,000,000</source>
        <translation>10,000,000</translation>
    </message>
    <message>
        <source>1,000,000</source>
        <translation>1,000,000</translation>
    </message>
    <message>
        <source>100,000</source>
        <translation>100,000</translation>
    </message>
    <message>
        <source>10,000</source>
        <translation>10,000</translation>
    </message>
    <message>
        <source>Wide bins leave many ranges to test in each. Narrow ones copy each range many times.</source>
        <translation>箱太宽，每个箱里要比较的区间就多；箱太窄，每个区间就要复制很多份。</translation>
    </message>
    <message>
        <source>Without an equality, the work is rows times rows. A bin supplies one: {between.seconds} becomes {binned.seconds}.</source>
        <translation>没有等值条件，工作量就是行数乘行数。分箱提供了等值条件：耗时从 {between.seconds} 降到 {binned.seconds}。</translation>
    </message>
    <message>
        <source>List each range under every bin that it touches, join on the bin, and keep the original condition.</source>
        <translation>把每个区间展开到它覆盖的每个箱中，按箱做 Join，并保留原来的条件。</translation>
    </message>
    <message>
        <source>A join on BETWEEN is very slow, though its tables are small. Why, and how do you speed it up?</source>
        <translation>表都不大，BETWEEN 条件的 Join 却非常慢。为什么？如何加速？</translation>
    </message>
    <message>
        <source>Hash and sort-merge joins both need an equality. Given only BETWEEN, &lt; or LIKE, Spark falls back to a nested loop or a Cartesian product, and the work is one side&apos;s rows times the other&apos;s: {between.comparisons} here. A broadcast hint does not change that.</source>
        <translation>Hash Join 和 Sort Merge Join 都需要等值条件。只有 BETWEEN、&lt; 或 LIKE 时，Spark 会退化为嵌套循环或笛卡尔积，工作量是两侧行数的乘积：这里是 {between.comparisons}。加广播提示也改变不了这一点。</translation>
    </message>
    <message>
        <source>The plan looks harmless, with {between.shuffles} shuffles and small inputs. The sign is BroadcastNestedLoopJoin or CartesianProduct, with tasks that use much CPU and read almost nothing.</source>
        <translation>计划看起来没什么问题：{between.shuffles} 次 Shuffle，输入也很小。识别的标志是 BroadcastNestedLoopJoin 或 CartesianProduct，以及 CPU 很忙却几乎不读数据的 Task。</translation>
    </message>
    <message>
        <source>The fix is to add an equality. Divide the values into bins about as wide as a typical range, list each range under every bin that it touches, join on the bin, and keep the original condition. Each point is in one bin, so nothing is duplicated, and {between.seconds} becomes {binned.seconds}.</source>
        <translation>办法是加一个等值条件。按典型区间的宽度给值分箱，把每个区间展开到它覆盖的每个箱中，按箱做 Join，并保留原来的条件。每个点只属于一个箱，所以不会重复，耗时从 {between.seconds} 降到 {binned.seconds}。</translation>
    </message>
    <message>
        <source>Shuffled hash join</source>
        <translation>Shuffled Hash Join</translation>
    </message>
    <message>
        <source>It skips the sorts, but every partition of one side must fit in memory.</source>
        <translation>它省掉了排序，但其中一侧的每个分区都必须能放进内存。</translation>
    </message>
    <message>
        <source>hash</source>
        <translation>Hash</translation>
    </message>
    <message>
        <source>hash in few partitions</source>
        <translation>Hash，分区很少</translation>
    </message>
    <message>
        <source>sort merge in few partitions</source>
        <translation>Sort Merge，分区很少</translation>
    </message>
    <message>
        <source>In {hash.partitions} partitions a shuffled hash join takes {hash.seconds}, and sort-merge {sort_merge.seconds}. What happens to the hash join in only {sort_merge_in_few_partitions.partitions} partitions, each larger than an executor&apos;s memory?</source>
        <translation>{hash.partitions} 个分区时，Shuffled Hash Join 耗时 {hash.seconds}，Sort Merge Join 耗时 {sort_merge.seconds}。如果只有 {sort_merge_in_few_partitions.partitions} 个分区，每个都比 Executor 的内存还大，Hash Join 会怎样？</translation>
    </message>
    <message>
        <source>It spills and slows down</source>
        <translation>溢写并变慢</translation>
    </message>
    <message>
        <source>Spark falls back to sort-merge</source>
        <translation>Spark 退回 Sort Merge Join</translation>
    </message>
    <message>
        <source>It fails</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Its hash table cannot spill, so the task runs out of memory. Sort-merge spills {sort_merge_in_few_partitions.spill} and finishes in {sort_merge_in_few_partitions.seconds}.</source>
        <translation>它的哈希表不能溢写，所以 Task 内存溢出。Sort Merge Join 溢写 {sort_merge_in_few_partitions.spill}，用 {sort_merge_in_few_partitions.seconds} 跑完。</translation>
    </message>
    <message>
        <source>Nothing was sorted, but each hash table had to fit in memory.</source>
        <translation>没有排序，但每个哈希表都必须放得进内存。</translation>
    </message>
    <message>
        <source>The same rows moved. A sort can spill to disk, so any size works.</source>
        <translation>移动的行相同。排序可以溢写到磁盘，所以多大都能跑。</translation>
    </message>
    <message>
        <source>Fewer partitions make each hash table larger.</source>
        <translation>分区越少，每个哈希表就越大。</translation>
    </message>
    <message>
        <source>A hash join saves the sorts. When a partition outgrows memory it fails, where sort-merge only slows down.</source>
        <translation>Hash Join 省掉了排序。分区超出内存时它会失败，而 Sort Merge Join 只是变慢。</translation>
    </message>
    <message>
        <source>Name the smaller side in the hint, and keep enough partitions for each of its parts to fit in memory.</source>
        <translation>在提示中指明较小的一侧，并保留足够多的分区，让它的每一部分都放得进内存。</translation>
    </message>
    <message>
        <source>When is a shuffled hash join better than sort-merge, and why does Spark not prefer it?</source>
        <translation>什么时候 Shuffled Hash Join 比 Sort Merge Join 好？为什么 Spark 不优先选它？</translation>
    </message>
    <message>
        <source>A shuffled hash join moves the same rows as sort-merge: {hash.shuffled}. In place of sorting both sides, each task builds a hash table of its partition of the smaller side and looks up the other side&apos;s rows in it. Here that is {hash.seconds} against {sort_merge.seconds}.</source>
        <translation>Shuffled Hash Join 移动的行与 Sort Merge Join 相同：{hash.shuffled}。它不对两侧排序，而是由每个 Task 用较小一侧的分区构建哈希表，再拿另一侧的行去查找。这里是 {hash.seconds} 对 {sort_merge.seconds}。</translation>
    </message>
    <message>
        <source>The hash table cannot spill. One build partition that is too large, from growth or from skew, fails the job, where sort-merge would only slow down. That is why Spark prefers sort-merge.</source>
        <translation>哈希表不能溢写。只要构建侧有一个分区因数据增长或倾斜而过大，作业就会失败，而 Sort Merge Join 只是变慢。所以 Spark 优先选择 Sort Merge Join。</translation>
    </message>
    <message>
        <source>Use the hash join, by the SHUFFLE_HASH hint, when one side is too large to broadcast but much smaller than the other, its keys are evenly distributed, and its largest partition fits a task&apos;s share of memory with room to grow.</source>
        <translation>当一侧大到不能广播、但比另一侧小得多，key 分布均匀，且最大的分区放进 Task 的内存后还有余量时，可以通过 SHUFFLE_HASH 提示使用 Hash Join。</translation>
    </message>
    <message>
        <source>Myth or fact?</source>
        <translation>误区还是事实？</translation>
    </message>
    <message>
        <source>Things that people say about Spark joins. A scenario tests each one.</source>
        <translation>关于 Spark Join 的常见说法，每一条都用一个场景来检验。</translation>
    </message>
    <message>
        <source>Spark rejects a broadcast hint on a table that is over the broadcast threshold.</source>
        <translation>表超过广播阈值时，Spark 会拒绝它的广播提示。</translation>
    </message>
    <message>
        <source>A hint never looks at the threshold. This table is estimated at {hinted.estimate} and is broadcast. What can stop it are the limits at run time.</source>
        <translation>提示从不看阈值。这张表估计有 {hinted.estimate}，照样被广播。能拦住它的是运行时的各项上限。</translation>
    </message>
    <message>
        <source>huge driver</source>
        <translation>超大 Driver</translation>
    </message>
    <message>
        <source>More memory is all that you need to broadcast a table of tens of gigabytes.</source>
        <translation>只要内存足够，就能广播几十 GB 的表。</translation>
    </message>
    <message>
        <source>The built table has a limit of its own, which is 8 GiB unless you raise it in Spark 4.1 or later. This one comes to {huge_driver.built} and fails, with memory to spare and no limit on results.</source>
        <translation>构建后的表有大小上限（默认 8 GiB，Spark 4.1 起可调）。这张表达到 {huge_driver.built}，尽管内存充足、结果大小也不设限，仍然失败。</translation>
    </message>
    <message>
        <source>inner</source>
        <translation>内连接</translation>
    </message>
    <message>
        <source>full outer</source>
        <translation>全外连接</translation>
    </message>
    <message>
        <source>A full outer join on equal keys is never broadcast, even with a hint.</source>
        <translation>等值的全外连接从不广播，加了提示也一样。</translation>
    </message>
    <message>
        <source>A task cannot know that no other task matched a broadcast row, so it could not emit the unmatched ones. The hint is ignored, and {full_outer.shuffled} is shuffled.</source>
        <translation>一个 Task 无法知道某个广播行是否被其他 Task 匹配过，也就无法输出未匹配的行。提示被忽略，Shuffle 了 {full_outer.shuffled}。</translation>
    </message>
    <message>
        <source>filtered</source>
        <translation>加过滤</translation>
    </message>
    <message>
        <source>A selective WHERE on the smaller table gets the planner to broadcast it.</source>
        <translation>给较小的表加上高选择性的 WHERE，计划器就会广播它。</translation>
    </message>
    <message>
        <source>Unless there are column statistics and spark.sql.cbo.enabled is on, a filter leaves the estimate as it was, so {filtered.shuffled} is shuffled. AQE can notice, once the shuffle is written.</source>
        <translation>除非有列统计信息并开启 CBO，否则过滤不改变估计值，所以 Shuffle 了 {filtered.shuffled}。AQE 能发现，但要等 Shuffle 写完。</translation>
    </message>
    <message>
        <source>every column</source>
        <translation>所有列</translation>
    </message>
    <message>
        <source>two columns</source>
        <translation>两列</translation>
    </message>
    <message>
        <source>Just as much</source>
        <translation>和原来一样多</translation>
    </message>
    <message>
        <source>Selecting fewer columns can turn a sort-merge join into a broadcast.</source>
        <translation>少选几列，可以把 Sort Merge Join 变成广播。</translation>
    </message>
    <message>
        <source>The estimate is scaled by the width of the columns that are kept. Without the text column it falls to {two_columns.estimate}, within the threshold of 20 MiB that is set here.</source>
        <translation>估计值按保留的列宽缩放。去掉文本列后它降到 {two_columns.estimate}，没有超过这里设置的 20 MiB 阈值。</translation>
    </message>
    <message>
        <source>compressed</source>
        <translation>压缩后</translation>
    </message>
    <message>
        <source>The broadcast threshold is compared with the table&apos;s size in memory.</source>
        <translation>广播阈值比较的是表在内存中的大小。</translation>
    </message>
    <message>
        <source>The planner compares the size of the files. This well-compressed table is estimated at {compressed.estimate}, and builds into {compressed.built}.</source>
        <translation>计划器比较的是文件大小。这张压缩率很高的表估计为 {compressed.estimate}，构建后却有 {compressed.built}。</translation>
    </message>
    <message>
        <source>few executors</source>
        <translation>Executor 少</translation>
    </message>
    <message>
        <source>many executors</source>
        <translation>Executor 多</translation>
    </message>
    <message>
        <source>Adding executors raises the total memory that a broadcast takes.</source>
        <translation>增加 Executor 会让广播占用更多内存。</translation>
    </message>
    <message>
        <source>Each holds a whole copy: {few_executors.cluster_copies} on {few_executors.executors} executors, and {many_executors.cluster_copies} on {many_executors.executors}.</source>
        <translation>每个 Executor 都持有完整副本：{few_executors.executors} 个 Executor 共 {few_executors.cluster_copies}，{many_executors.executors} 个共 {many_executors.cluster_copies}。</translation>
    </message>
    <message>
        <source>broadcasts off</source>
        <translation>关闭广播</translation>
    </message>
    <message>
        <source>With the threshold at -1 and no hints, nothing is broadcast.</source>
        <translation>阈值设为 -1 且没有提示时，就不会有任何广播。</translation>
    </message>
    <message>
        <source>NOT IN must see the whole subquery to treat nulls correctly, so it is broadcast at any size: {broadcasts_off.built} here. NOT EXISTS has no such need.</source>
        <translation>NOT IN 必须看到整个子查询才能正确处理 null，所以多大都会广播：这里是 {broadcasts_off.built}。NOT EXISTS 则不需要。</translation>
    </message>
    <message>
        <source>not repartitioned</source>
        <translation>不重分区</translation>
    </message>
    <message>
        <source>The repartition is the shuffle. There are {not_repartitioned.shuffles} either way.</source>
        <translation>重分区本身就是那次 Shuffle。两种写法都是 {not_repartitioned.shuffles} 次。</translation>
    </message>
    <message>
        <source>as written</source>
        <translation>原写法</translation>
    </message>
    <message>
        <source>repartitioned</source>
        <translation>重分区</translation>
    </message>
    <message>
        <source>Catalog size of users</source>
        <translation>Catalog 中 users 的大小</translation>
    </message>
    <message>
        <source>Each map task sums its own rows first, and sends one row for each product: {sum.shuffled} in all. Salting sends {salted_sum.shuffled} and adds a shuffle. An aggregate that cannot shrink its rows, such as collect_list, overloads a task, and that task runs out of memory.</source>
        <translation>每个 map Task 先对自己的行求和，每个商品只发送一行，总共 {sum.shuffled}。加盐后要发送 {salted_sum.shuffled}，还多一次 Shuffle。collect_list 这类无法缩减数据的聚合才会压垮一个 Task，导致它内存溢出。</translation>
    </message>
    <message>
        <source>Only the last case overloads one task. At this size that task fails, and with less data it is slow.</source>
        <translation>只有最后一种情况会压垮一个 Task。在当前数据量下它会失败，数据更少时它会很慢。</translation>
    </message>
    <message>
        <source>Skew hurts when the partial result is as large as its input, as with collect_list or an RDD&apos;s groupByKey: {collect_list.shuffled} is shuffled, and the hot product&apos;s list does not fit in memory. Use a reducing function if you can. Salting helps only if the result can be merged from parts.</source>
        <translation>局部结果和输入一样大时，倾斜才有危害，例如 collect_list 或 RDD 的 groupByKey：Shuffle 量为 {collect_list.shuffled}，而且热点商品的列表在内存中放不下。尽量使用能缩减数据的函数。只有结果可以由各部分合并得到时，加盐才有用。</translation>
    </message>
    <message>
        <source>Repartitioning every table by the key saves shuffles in a chain of joins.</source>
        <translation>把每张表按 key 重分区，可以减少一串 Join 的 Shuffle。</translation>
    </message>
    <message>
        <source>neither</source>
        <translation>都不分桶</translation>
    </message>
    <message>
        <source>one side</source>
        <translation>一侧分桶</translation>
    </message>
    <message>
        <source>Bucketing helps even if only one of the two tables is bucketed.</source>
        <translation>即使两张表中只有一张分桶，分桶也有用。</translation>
    </message>
    <message>
        <source>The other table is shuffled to match: {one_side.shuffled} in place of {neither.shuffled}.</source>
        <translation>另一张表通过 Shuffle 来对齐：只需 {one_side.shuffled}，而不是 {neither.shuffled}。</translation>
    </message>
    <message>
        <source>not filtered</source>
        <translation>不过滤</translation>
    </message>
    <message>
        <source>Filtering out null keys before an inner join makes its shuffle smaller.</source>
        <translation>内连接之前先过滤掉 null key，可以减小 Shuffle。</translation>
    </message>
    <message>
        <source>Spark adds that filter itself. Both shuffle {filtered.shuffled_rows} rows. Nulls matter on the preserved side of an outer join.</source>
        <translation>Spark 会自行加上这个过滤。两种写法都 Shuffle {filtered.shuffled_rows} 行。外连接保留侧的 null 则仍要 Shuffle。</translation>
    </message>
    <message>
        <source>grouped</source>
        <translation>Join 后分组</translation>
    </message>
    <message>
        <source>join alone</source>
        <translation>只有 Join</translation>
    </message>
    <message>
        <source>With AQE on, a skewed join is always split.</source>
        <translation>开启 AQE 后，倾斜的 Join 总会被拆分。</translation>
    </message>
    <message>
        <source>The GROUP BY relies on the join&apos;s partitioning, so a split would cost another shuffle and AQE does not make it. One task reads {grouped.busiest_task_rows} rows.</source>
        <translation>GROUP BY 依赖 Join 的分区方式，拆分会多一次 Shuffle，所以 AQE 不拆。一个 Task 要读取 {grouped.busiest_task_rows} 行。</translation>
    </message>
    <message>
        <source>no broadcast</source>
        <translation>不广播</translation>
    </message>
    <message>
        <source>A range join compares every pair of rows, with or without a broadcast.</source>
        <translation>不管是否广播，范围 Join 都要比较每一对行。</translation>
    </message>
    <message>
        <source>Both make {hinted.comparisons} comparisons. The cause is the missing equality.</source>
        <translation>两者都比较 {hinted.comparisons} 次。根源在于缺少等值条件。</translation>
    </message>
    <message>
        <source>as is</source>
        <translation>现状</translation>
    </message>
    <message>
        <source>four times the executors</source>
        <translation>四倍 Executor</translation>
    </message>
    <message>
        <source>With AQE off, a join that waits on a hot key speeds up in proportion to the number of executors.</source>
        <translation>关闭 AQE 时，被热点 key 拖住的 Join 会随 Executor 数量成比例地变快。</translation>
    </message>
    <message>
        <source>One task has one core. {as_is.seconds} becomes {four_times_the_executors.seconds}, at four times the cost.</source>
        <translation>一个 Task 只用一个核。耗时从 {as_is.seconds} 变为 {four_times_the_executors.seconds}，成本却是四倍。</translation>
    </message>
    <message>
        <source>Reading explain()</source>
        <translation>读懂 explain()</translation>
    </message>
    <message>
        <source>Read a plan from the bottom up, and count its Exchanges.</source>
        <translation>自下而上读计划，数一数有几个 Exchange。</translation>
    </message>
    <message>
        <source>This is the plan of a join and a count. How many shuffles does it make?</source>
        <translation>这是一个 Join 加 count 的计划。它有几次 Shuffle？</translation>
    </message>
    <message>
        <source>One</source>
        <translation>一次</translation>
    </message>
    <message>
        <source>Three</source>
        <translation>三次</translation>
    </message>
    <message>
        <source>Each Exchange is a shuffle: one under each side of the join, and one between the two halves of the aggregate. With a broadcast join only the last is left. It grows to {broadcast.shuffled}, because every task then sees every city.</source>
        <translation>每个 Exchange 就是一次 Shuffle：Join 的两侧各一次，聚合的两个阶段之间一次。改用广播 Join 后只剩最后一次。这时每个 Task 都会遇到所有城市，所以它增大到 {broadcast.shuffled}。</translation>
    </message>
    <message>
        <source>The first shuffle step was two Exchanges, one for each table. The second was the third Exchange.</source>
        <translation>前一个 Shuffle 步骤是两个 Exchange，每张表一个；后一个是第三个 Exchange。</translation>
    </message>
    <message>
        <source>Raise the threshold, and one BroadcastExchange replaces the join&apos;s two Exchanges. Click a node for Spark&apos;s reasons.</source>
        <translation>调高阈值后，Join 的两个 Exchange 会换成一个 BroadcastExchange。点击节点可以查看 Spark 的理由。</translation>
    </message>
    <message>
        <source>The Exchanges are the cost of a plan. This plan has three, which move {sort_merge.shuffled}. With a broadcast, one is left, and moves {broadcast.shuffled}.</source>
        <translation>计划的代价主要在 Exchange。三个 Exchange 传输 {sort_merge.shuffled}；改用广播后只剩一个，传输 {broadcast.shuffled}。</translation>
    </message>
    <message>
        <source>Print the plan before you run the query. The formatted mode lists each operator&apos;s details, and the cost mode adds Spark&apos;s estimates.</source>
        <translation>运行查询之前先打印计划。formatted 模式列出每个算子的详情，cost 模式还会给出 Spark 的估计值。</translation>
    </message>
    <message>
        <source>You are handed the output of explain(). What do you look at, and in what order?</source>
        <translation>给你一份 explain() 的输出，你会按什么顺序看哪些内容？</translation>
    </message>
    <message>
        <source>I read it from the bottom up, since rows flow from the scans to the top line. At each scan I check the columns and the filters that were pushed down. Then I count the Exchanges, because each is a shuffle and ends a stage: {sort_merge.shuffles} here.</source>
        <translation>我自下而上读，因为数据是从扫描流向最上面一行的。在每个扫描处，我先看读了哪些列、下推了哪些过滤条件。然后数 Exchange，因为每个都是一次 Shuffle，也是一个 Stage 的终点：这里有 {sort_merge.shuffles} 个。</translation>
    </message>
    <message>
        <source>Next I look at each join&apos;s name. BroadcastHashJoin leaves the large side in place, SortMergeJoin shuffles and sorts both, and BroadcastNestedLoopJoin or CartesianProduct means that Spark found no equality. Two HashAggregates around an Exchange are one aggregate in two phases.</source>
        <translation>接着看每个 Join 的名称。BroadcastHashJoin 让大表留在原地，SortMergeJoin 对两侧做 Shuffle 和排序，BroadcastNestedLoopJoin 或 CartesianProduct 则说明 Spark 没有找到等值条件。夹着一个 Exchange 的两个 HashAggregate 是同一个聚合的两个阶段。</translation>
    </message>
    <message>
        <source>With AQE on, a plan marked isFinalPlan=false is only the first draft. The plan that ran, with its real rows and sizes, is in the SQL tab of the Spark UI.</source>
        <translation>开启 AQE 时，标着 isFinalPlan=false 的计划只是初稿。实际执行的计划及其真实的行数和大小，在 Spark UI 的 SQL 页里。</translation>
    </message>
    <message>
        <source>ANALYZE TABLE</source>
        <translation>ANALYZE TABLE</translation>
    </message>
    <message>
        <source>Column statistics let Spark estimate a filter, but only with the cost-based optimizer on.</source>
        <translation>有了列统计信息，Spark 就能估计过滤的效果，但前提是开启 CBO。</translation>
    </message>
    <message>
        <source>no statistics</source>
        <translation>无统计信息</translation>
    </message>
    <message>
        <source>analyzed</source>
        <translation>已 ANALYZE</translation>
    </message>
    <message>
        <source>analyzed with CBO</source>
        <translation>ANALYZE 并开启 CBO</translation>
    </message>
    <message>
        <source>With AQE off, this join shuffles {no_statistics.shuffled}, though few users pass the filter. We run ANALYZE TABLE for all columns of users, and change nothing else. What does Spark plan now?</source>
        <translation>关闭 AQE 时，尽管过滤后剩下的用户很少，这个 Join 仍要 Shuffle {no_statistics.shuffled}。我们对 users 的所有列执行 ANALYZE TABLE，其他都不改。Spark 现在会选择什么计划？</translation>
    </message>
    <message>
        <source>Still a sort-merge join</source>
        <translation>仍是 Sort Merge Join</translation>
    </message>
    <message>
        <source>Column statistics are used only when spark.sql.cbo.enabled is true, and by default it is not. With it on, Spark estimates the filtered users at {analyzed_with_CBO.estimate} and broadcasts them.</source>
        <translation>只有 spark.sql.cbo.enabled 为 true 时才会使用列统计信息，而它默认是关闭的。开启后，Spark 估计过滤后的 users 为 {analyzed_with_CBO.estimate}，于是广播它。</translation>
    </message>
    <message>
        <source>The statistics were there, but the planner did not look at them.</source>
        <translation>统计信息就在那里，但计划器没有看。</translation>
    </message>
    <message>
        <source>Spark knew how many tiers there are, so it expected the filter to leave little.</source>
        <translation>Spark 知道有多少种等级，所以预计过滤后所剩无几。</translation>
    </message>
    <message>
        <source>Cost-based optimizer</source>
        <translation>基于代价的优化器（CBO）</translation>
    </message>
    <message>
        <source>on</source>
        <translation>开</translation>
    </message>
    <message>
        <source>The table is analyzed in both positions. Only in the second does the filter shrink the estimate.</source>
        <translation>两种情况下表都已 ANALYZE。只有在第二种情况下，过滤才会缩小估计值。</translation>
    </message>
    <message>
        <source>Statistics alone change nothing here. With the optimizer on, the query takes {analyzed_with_CBO.seconds} in place of {no_statistics.seconds}.</source>
        <translation>光有统计信息，在这里没有用。开启 CBO 后，查询耗时从 {no_statistics.seconds} 降到 {analyzed_with_CBO.seconds}。</translation>
    </message>
    <message>
        <source>Analyze the columns that you filter and join on, and turn the cost-based optimizer on.</source>
        <translation>对用于过滤和 Join 的列执行 ANALYZE，并开启 CBO。</translation>
    </message>
    <message>
        <source>What does ANALYZE TABLE do, and when does it change a join&apos;s plan?</source>
        <translation>ANALYZE TABLE 有什么作用？它什么时候会改变 Join 的计划？</translation>
    </message>
    <message>
        <source>ANALYZE TABLE stores a table&apos;s size and row count in the catalog. With FOR COLUMNS it adds each column&apos;s distinct count, null count, minimum and maximum. It reads the table once to do so.</source>
        <translation>ANALYZE TABLE 把表的大小和行数存入 Catalog。加上 FOR COLUMNS 后，还会记录每列的不同值个数、null 个数、最小值和最大值。为此它要把表读一遍。</translation>
    </message>
    <message>
        <source>The planner uses the size in any case. It uses the rest only with spark.sql.cbo.enabled, and can then estimate what a filter or a join leaves. Here that turns a shuffle of {no_statistics.shuffled} into a broadcast, and {no_statistics.seconds} into {analyzed_with_CBO.seconds}.</source>
        <translation>计划器总会用到表的大小。其余信息只在开启 spark.sql.cbo.enabled 时才用，这时它能估计过滤或 Join 之后还剩多少。这里，{no_statistics.shuffled} 的 Shuffle 因此变成了广播，耗时从 {no_statistics.seconds} 降到 {analyzed_with_CBO.seconds}。</translation>
    </message>
    <message>
        <source>Statistics go stale, and a table that has grown behind Spark&apos;s back may then be broadcast by mistake. Analyze again after each load. Without histograms Spark also assumes that values are equally common, so it underestimates a filter on a hot value.</source>
        <translation>统计信息会过期，悄悄变大的表可能因此被误广播，所以每次加载数据后都要重新 ANALYZE。没有直方图时，Spark 还会假定各个值同样常见，从而低估按热点值过滤的结果。</translation>
    </message>
    <message>
        <source>Finding the hot key</source>
        <translation>定位热点 key</translation>
    </message>
    <message>
        <source>One task is slow. A count by key names the culprit, and the count itself is not skewed.</source>
        <translation>有一个 Task 很慢。按 key 计数就能找出元凶，而计数本身不会倾斜。</translation>
    </message>
    <message>
        <source>the join</source>
        <translation>Join 本身</translation>
    </message>
    <message>
        <source>count by key</source>
        <translation>按 key 计数</translation>
    </message>
    <message>
        <source>One task of this join runs {the_join.longest_task}, and the median {the_join.median_task}. To find the key, we count the orders of each city. Does the count get stuck on the same key?</source>
        <translation>这个 Join 有一个 Task 运行了 {the_join.longest_task}，而中位数是 {the_join.median_task}。为了找出这个 key，我们统计每个城市的订单数。计数会不会也卡在同一个 key 上？</translation>
    </message>
    <message>
        <source>Yes, it shuffles by the same key</source>
        <translation>会，它按同一个 key 做 Shuffle</translation>
    </message>
    <message>
        <source>No, it is quick</source>
        <translation>不会，它很快</translation>
    </message>
    <message>
        <source>Each task counts its own rows first, so the hot key sends one row from each task. The count shuffles {count_by_key.shuffled} and takes {count_by_key.seconds}.</source>
        <translation>每个 Task 先对自己的行计数，所以热点 key 在每个 Task 只发送一行。计数只 Shuffle {count_by_key.shuffled}，耗时 {count_by_key.seconds}。</translation>
    </message>
    <message>
        <source>The symptom is one task with far more rows than the rest.</source>
        <translation>症状是一个 Task 的行数远多于其他 Task。</translation>
    </message>
    <message>
        <source>The hot key comes first, and no task ever held all of its rows.</source>
        <translation>热点 key 排在第一位，而且没有哪个 Task 持有过它的全部行。</translation>
    </message>
    <message>
        <source>Share of the hot city</source>
        <translation>热点城市的占比</translation>
    </message>
    <message>
        <source>This is the sign to look for in the Spark UI: one task that outlasts all the others of its stage.</source>
        <translation>这就是要在 Spark UI 里找的迹象：一个 Task 比同一 Stage 的其他 Task 都久得多。</translation>
    </message>
    <message>
        <source>The join waits {the_join.longest_task} for one task. Finding its key takes {count_by_key.seconds}.</source>
        <translation>Join 为一个 Task 等了 {the_join.longest_task}，而找出它的 key 只需 {count_by_key.seconds}。</translation>
    </message>
    <message>
        <source>Count the rows of each join key, on both sides, and look at the top of the list.</source>
        <translation>在两侧分别统计每个 Join key 的行数，看排在最前面的几个。</translation>
    </message>
    <message>
        <source>A job hangs on its last task. How do you prove that it is skew, and find the key?</source>
        <translation>作业卡在最后一个 Task 上。如何证明是数据倾斜，并找出那个 key？</translation>
    </message>
    <message>
        <source>I open the slow stage in the Spark UI and compare the longest task with the median: {the_join.longest_task} against {the_join.median_task} here. If that task also read far more shuffle records, here {the_join.busiest_task_rows}, the data is skewed. If it read no more than the others, I suspect its host, or a join that multiplies rows.</source>
        <translation>我会在 Spark UI 里打开慢的 Stage，比较最长 Task 和中位数：这里是 {the_join.longest_task} 对 {the_join.median_task}。如果该 Task 读取的 Shuffle 记录也多得多（这里是 {the_join.busiest_task_rows}），就是数据倾斜。如果它读的并不比其他 Task 多，我会怀疑它所在的主机，或者 Join 使行数膨胀。</translation>
    </message>
    <message>
        <source>The SQL tab shows which join the stage runs, and so which key. I count rows by that key on both sides, after the same filters, and keep the nulls in. That takes {count_by_key.seconds}, and a sample of 1% finds a hot key as well.</source>
        <translation>SQL 页能看出该 Stage 执行的是哪个 Join，也就知道了 key。我在两侧应用同样的过滤条件后按该 key 统计行数，并保留 null。这只需 {count_by_key.seconds}，用 1% 的采样同样能找到热点 key。</translation>
    </message>
    <message>
        <source>Then I ask what the key means. A null or a placeholder can be set apart. A real key calls for a broadcast, AQE&apos;s split or a salt. If it is frequent on both sides, the output is their product, and the query itself may be wrong.</source>
        <translation>然后我会问这个 key 是什么含义。null 或占位值可以单独处理。真实的 key 则要靠广播、AQE 拆分或加盐。如果它在两侧都很频繁，输出就是两者的乘积，查询本身可能就写错了。</translation>
    </message>
    <message>
        <source>Splitting by date</source>
        <translation>按日期拆分</translation>
    </message>
    <message>
        <source>Thirty small jobs in place of one large job: what that buys, and what it costs.</source>
        <translation>用三十个小作业代替一个大作业：得到什么，又付出什么。</translation>
    </message>
    <message>
        <source>whole month</source>
        <translation>整月</translation>
    </message>
    <message>
        <source>one day</source>
        <translation>一天</translation>
    </message>
    <message>
        <source>Joining a month of events with users shuffles {whole_month.shuffled} and spills {whole_month.spill}. We run it once for each of the 30 days instead. How much do the 30 runs shuffle together?</source>
        <translation>一个月的 events 与 users 做 Join，要 Shuffle {whole_month.shuffled}，溢写 {whole_month.spill}。我们改为 30 天每天各跑一次。这 30 次总共 Shuffle 多少？</translation>
    </message>
    <message>
        <source>Less</source>
        <translation>更少</translation>
    </message>
    <message>
        <source>More</source>
        <translation>更多</translation>
    </message>
    <message>
        <source>Each run reads a thirtieth of the events, but all of users. One day shuffles {one_day.shuffled}, and 30 of those are more than the month. What the split buys is that each run is small, and does not spill.</source>
        <translation>每次只读三十分之一的 events，却要读全部的 users。一天 Shuffle {one_day.shuffled}，30 天加起来比整月还多。拆分换来的是每次运行都很小，不会溢写。</translation>
    </message>
    <message>
        <source>An event&apos;s third column is its day. All three days were shuffled at once, and users once.</source>
        <translation>事件的第三列是它的日期。三天的数据一起 Shuffle，users 只 Shuffle 一次。</translation>
    </message>
    <message>
        <source>Only one day&apos;s folder was read. All of users was shuffled, and will be again for each other day.</source>
        <translation>只读取了一天的目录。users 要全量 Shuffle，其他每一天还要再来一遍。</translation>
    </message>
    <message>
        <source>Days in one run</source>
        <translation>每次运行的天数</translation>
    </message>
    <message>
        <source>10</source>
        <translation>10</translation>
    </message>
    <message>
        <source>15</source>
        <translation>15</translation>
    </message>
    <message>
        <source>30</source>
        <translation>30</translation>
    </message>
    <message>
        <source>The branch of events grows with the days. The branch of users is the same in every run.</source>
        <translation>events 这一支随天数增长，users 这一支每次都一样。</translation>
    </message>
    <message>
        <source>A day&apos;s run is small enough not to spill, but it is more than a thirtieth of the month.</source>
        <translation>只跑一天不会溢写，但开销超过整月的三十分之一。</translation>
    </message>
    <message>
        <source>Filter on the partition column, and let each run overwrite only its own day.</source>
        <translation>按分区列过滤，并让每次运行只覆盖自己那一天。</translation>
    </message>
    <message>
        <source>A join of a month&apos;s data is too large to finish. Would you run it day by day?</source>
        <translation>一个月数据的 Join 大到跑不完。你会按天来跑吗？</translation>
    </message>
    <message>
        <source>When the large table is partitioned by date, a filter on the date reads only those folders. Each run is then small: {one_day.shuffled} of shuffle in place of {whole_month.shuffled}. It fits the disks and the memory, and a failure repeats one day and not the month.</source>
        <translation>大表按日期分区时，按日期过滤只会读取相应的目录。这样每次运行都很小：Shuffle 从 {whole_month.shuffled} 降到 {one_day.shuffled}。磁盘和内存都放得下，失败时也只需重跑一天，而不是一个月。</translation>
    </message>
    <message>
        <source>It does not reduce the work. Unless the other table is split by the same date, every run reads all of it again, and shuffles it if it is not broadcast or bucketed. Nor does it cure skew: a key that is hot every day is hot in every run.</source>
        <translation>它并不减少总工作量。另一张表如果不按同样的日期拆分，每次都要全量重新读取；若未广播或分桶，还要重新 Shuffle。它也治不了倾斜：每天都热的 key，每次运行都是热点。</translation>
    </message>
    <message>
        <source>The split is correct only if each output row depends on one day&apos;s rows. A distinct count, a window or a match across days needs a second step. Have each run overwrite only its own partition, so that it can be repeated safely.</source>
        <translation>只有每个输出行都只依赖一天的数据，拆分才是正确的。去重计数、窗口或跨天匹配都需要再加一步。让每次运行只覆盖自己的分区，这样才能安全地重跑。</translation>
    </message>
    <message>
        <source>Custom partitioners</source>
        <translation>自定义分区器</translation>
    </message>
    <message>
        <source>A cleverer rule for placing keys can part two large keys, but it cannot divide one.</source>
        <translation>更聪明的分区规则能把两个大 key 分开，却拆不开一个 key。</translation>
    </message>
    <message>
        <source>by hash</source>
        <translation>哈希分区</translation>
    </message>
    <message>
        <source>by range</source>
        <translation>范围分区</translation>
    </message>
    <message>
        <source>by key and id</source>
        <translation>按 key 和 id</translation>
    </message>
    <message>
        <source>Hashed by city, one task reads {by_hash.busiest_task_rows} rows. A range partitioner samples the keys first, and draws its borders to balance them. What does the busiest task read then?</source>
        <translation>按城市哈希分区时，一个 Task 要读取 {by_hash.busiest_task_rows} 行。范围分区器会先对 key 采样，再划定边界使各分区均衡。这时最忙的 Task 读取多少？</translation>
    </message>
    <message>
        <source>An equal share</source>
        <translation>接近平均值</translation>
    </message>
    <message>
        <source>About half as much</source>
        <translation>大约一半</translation>
    </message>
    <message>
        <source>A partitioner sees only the key, so the hot city is still in one task: {by_range.busiest_task_rows} rows. Only a wider key divides it. With the order&apos;s id added, the busiest task reads {by_key_and_id.busiest_task_rows}.</source>
        <translation>分区器只看得到 key，所以热点城市仍在一个 Task 里：{by_range.busiest_task_rows} 行。只有扩展 key 才能拆开它。加上订单 id 后，最忙的 Task 读取 {by_key_and_id.busiest_task_rows} 行。</translation>
    </message>
    <message>
        <source>Key 6 had the bad luck to share the hot key&apos;s partition.</source>
        <translation>key 6 运气不好，和热点 key 分到了同一个分区。</translation>
    </message>
    <message>
        <source>The hot key now has a partition of its own, but all its rows still go to one task.</source>
        <translation>热点 key 现在独占一个分区，但它的行仍全在一个 Task 上。</translation>
    </message>
    <message>
        <source>The tasks are more even, but the rows of a key are no longer together.</source>
        <translation>各 Task 更均匀了，但同一个 key 的行不再在一起。</translation>
    </message>
    <message>
        <source>Partitioner</source>
        <translation>分区器</translation>
    </message>
    <message>
        <source>The tall bar moves, but it disappears only when the key is widened.</source>
        <translation>最高的柱子会换位置，但只有扩展 key 才能让它消失。</translation>
    </message>
    <message>
        <source>No function of the key alone can split a hot key across tasks.</source>
        <translation>任何只依赖 key 的函数，都无法把一个热点 key 拆到多个 Task。</translation>
    </message>
    <message>
        <source>When equal keys can be in different tasks, such as before a write, partition by a second column too.</source>
        <translation>在相同的 key 不必聚到一起的场合（如写出之前），可以在分区 key 中再加一列。</translation>
    </message>
    <message>
        <source>Can a custom partitioner cure data skew?</source>
        <translation>自定义分区器能解决数据倾斜吗？</translation>
    </message>
    <message>
        <source>A partitioner is a function from a key to a partition. An RDD takes any such function, in partitionBy. DataFrames offer hash and range partitioning on any expressions that you choose, and round robin.</source>
        <translation>分区器是从 key 到分区的函数。RDD 的 partitionBy 可以接受任意这样的函数。DataFrame 提供哈希、范围和轮询三种，前两种可以基于你选择的任意表达式。</translation>
    </message>
    <message>
        <source>It helps when several large keys happen to share a partition, because it can give each its own. It cannot help with one hot key, whose rows all get the same answer: {by_range.busiest_task_rows} rows here, by range as by hash.</source>
        <translation>几个大 key 碰巧落在同一个分区时它有用，因为可以给它们各分一个分区。对单个热点 key 它无能为力，因为这些行得到的分区号都一样：这里无论按范围还是按哈希都是 {by_range.busiest_task_rows} 行。</translation>
    </message>
    <message>
        <source>Dividing a key means partitioning by something more, and then equal keys are no longer together. That is fine before a write. A join would shuffle the rows by the key again, so there the other side must be copied to match, which is salting.</source>
        <translation>要拆开一个 key，就得按更多的列分区，相同的 key 也就不再在一起。写出之前这样做没有问题。Join 则会再按 key 做一次 Shuffle，所以必须相应地复制另一侧，这就是加盐。</translation>
    </message>
    <message>
        <source>Partitions and small files</source>
        <translation>分区数与小文件</translation>
    </message>
    <message>
        <source>Too few partitions spill. Too many write a flood of tiny files.</source>
        <translation>分区太少会溢写，太多则会写出大量小文件。</translation>
    </message>
    <message>
        <source>by id</source>
        <translation>按 id</translation>
    </message>
    <message>
        <source>by day</source>
        <translation>按天</translation>
    </message>
    <message>
        <source>After a shuffle into {by_id.partitions} partitions, the sales of 90 days are written with a folder for each day. How many files does that make?</source>
        <translation>Shuffle 成 {by_id.partitions} 个分区之后，把 90 天的销售数据按每天一个目录写出。会产生多少个文件？</translation>
    </message>
    <message>
        <source>One for each day</source>
        <translation>每天一个</translation>
    </message>
    <message>
        <source>One for each partition</source>
        <translation>每个分区一个</translation>
    </message>
    <message>
        <source>Days times partitions</source>
        <translation>天数乘以分区数</translation>
    </message>
    <message>
        <source>A task writes a file for every day of which it holds a row, and here every task holds every day: {by_id.files} files. Shuffled by day, the same rows make {by_day.files}.</source>
        <translation>Task 持有哪一天的行，就要为那一天写一个文件，而这里每个 Task 都有每一天的数据：共 {by_id.files} 个文件。改为按天 Shuffle，同样的数据只有 {by_day.files} 个。</translation>
    </message>
    <message>
        <source>Each task writes one file for each colour that it holds.</source>
        <translation>每个 Task 为自己持有的每种颜色写一个文件。</translation>
    </message>
    <message>
        <source>Each day is in one task, so it is written as one file.</source>
        <translation>同一天的数据都在一个 Task 里，所以每天只写一个文件。</translation>
    </message>
    <message>
        <source>Too few partitions leave cores idle and spill. Too many add tasks and files. The best count lies between.</source>
        <translation>分区太少，核会闲置，还会溢写；太多，Task 和文件都会增加。最佳值在两者之间。</translation>
    </message>
    <message>
        <source>The same rows make {by_id.files} files or {by_day.files}. The last shuffle decides.</source>
        <translation>同样的数据，可以是 {by_id.files} 个文件，也可以是 {by_day.files} 个，取决于最后一次 Shuffle。</translation>
    </message>
    <message>
        <source>Rebalance by the partition column just before the write. With AQE on, large days are split and small ones share a task.</source>
        <translation>写出之前按分区列做 rebalance。开启 AQE 后，数据多的日期会被拆分，数据少的日期共用一个 Task。</translation>
    </message>
    <message>
        <source>How do you choose the number of shuffle partitions, and where do small files come from?</source>
        <translation>如何确定 Shuffle 分区数？小文件是怎么产生的？</translation>
    </message>
    <message>
        <source>I size partitions by the data: roughly 100 to 200 MB of shuffle each, and at least two or three for every core. Fewer leave cores idle and spill. Far too many add scheduling time and tiny fetches. With AQE on I set the count high, and let it merge them to the advisory size.</source>
        <translation>我按数据量来定：每个分区大约 100 到 200 MB 的 Shuffle 数据，并且每个核至少两三个分区。再少，核会闲置，还会溢写；多出太多，调度和零碎拉取的开销就大。开启 AQE 时我会把分区数设大，让它合并到建议大小。</translation>
    </message>
    <message>
        <source>The last shuffle also decides the files. Each task writes one for every folder that it has a row for, so {by_id.partitions} partitions make {by_id.files} files here, and {more_partitions.partitions} make {more_partitions.files}. Every later reader pays to list and open them.</source>
        <translation>最后一次 Shuffle 还决定了文件数。每个 Task 为它有数据的每个目录各写一个文件，所以这里 {by_id.partitions} 个分区产生 {by_id.files} 个文件，{more_partitions.partitions} 个分区产生 {more_partitions.files} 个。以后每次读取都要为列举和打开它们付出代价。</translation>
    </message>
    <message>
        <source>So before a partitioned write I shuffle by the folder&apos;s column, which gives {by_day.files} files. REBALANCE does that and lets AQE split a large day. coalesce avoids the shuffle, but it also takes tasks away from the work before it.</source>
        <translation>所以在分区写之前，我会按目录对应的列做 Shuffle，这样只有 {by_day.files} 个文件。REBALANCE 就能做到，还允许 AQE 拆分数据多的日期。coalesce 不需要 Shuffle，但也会降低它之前那些工作的并行度。</translation>
    </message>
    <message>
        <source>Merging small tables first</source>
        <translation>先合并小表</translation>
    </message>
    <message>
        <source>Join the small tables to each other, so that the large one is shuffled only once.</source>
        <translation>先让小表互相 Join，大表就只需 Shuffle 一次。</translation>
    </message>
    <message>
        <source>small first</source>
        <translation>小表优先</translation>
    </message>
    <message>
        <source>Neither users nor homes is small enough to broadcast. As written, the query makes {as_written.shuffles} shuffles. What changes if we join users to homes first?</source>
        <translation>users 和 homes 都没有小到可以广播。按原写法，查询有 {as_written.shuffles} 次 Shuffle。如果先让 users 与 homes 做 Join，会有什么变化？</translation>
    </message>
    <message>
        <source>Fewer shuffles</source>
        <translation>Shuffle 次数更少</translation>
    </message>
    <message>
        <source>As many shuffles, but less data</source>
        <translation>次数不变，但数据量更少</translation>
    </message>
    <message>
        <source>Nothing, Spark reorders joins itself</source>
        <translation>没有变化，Spark 会自行调整顺序</translation>
    </message>
    <message>
        <source>As written, the events are shuffled by user and then again by home. The other way, it is the users that move twice, and the query shuffles {small_first.shuffled} in place of {as_written.shuffled}.</source>
        <translation>按原写法，events 先按用户 Shuffle，再按住址 Shuffle 一次。换个顺序，移动两次的就是较小的 users：Shuffle 总量从 {as_written.shuffled} 降到 {small_first.shuffled}。</translation>
    </message>
    <message>
        <source>Every event was shuffled twice.</source>
        <translation>每个事件都被 Shuffle 了两次。</translation>
    </message>
    <message>
        <source>Every event was shuffled once, and the result is the same.</source>
        <translation>每个事件只被 Shuffle 一次，结果相同。</translation>
    </message>
    <message>
        <source>Join order</source>
        <translation>Join 顺序</translation>
    </message>
    <message>
        <source>Thick edges carry the events. Count the Exchanges that they pass through.</source>
        <translation>粗线传输的是 events。数一数它们经过了几个 Exchange。</translation>
    </message>
    <message>
        <source>The number of shuffles is the same. What counts is how often the large table is shuffled.</source>
        <translation>Shuffle 的次数相同，关键在于大表参与了几次。</translation>
    </message>
    <message>
        <source>Join the small tables in a subquery, and join the large table to that.</source>
        <translation>在子查询里先 Join 小表，再让大表与它 Join。</translation>
    </message>
    <message>
        <source>Does the order of joins matter in Spark? When would you join the small tables first?</source>
        <translation>在 Spark 里 Join 的顺序重要吗？什么时候应该先 Join 小表？</translation>
    </message>
    <message>
        <source>By default Spark joins tables in the order in which they are written. Each change of key shuffles the result so far, and once the large table is in it, that result is large. This query shuffles {as_written.shuffled} in all.</source>
        <translation>默认情况下，Spark 按书写顺序 Join。每换一次 key，就要 Shuffle 一次目前的中间结果，而大表一旦加入，中间结果就很大：这个查询总共 Shuffle 了 {as_written.shuffled}。</translation>
    </message>
    <message>
        <source>If the small tables join to each other, I join them first. The large table then meets one combined table and is shuffled once: {small_first.shuffled}, and {small_first.seconds} in place of {as_written.seconds}.</source>
        <translation>如果小表之间可以 Join，我会先 Join 它们。这样大表只面对一张合并后的表，只 Shuffle 一次：共 {small_first.shuffled}，耗时从 {as_written.seconds} 降到 {small_first.seconds}。</translation>
    </message>
    <message>
        <source>It gains nothing if the small tables can be broadcast, or if all the joins share one key. It is harmful if they have no condition between them, since that is a Cartesian product. Inner joins can be reordered freely, but with outer joins I check that the same rows survive.</source>
        <translation>如果小表可以广播，或所有 Join 都用同一个 key，这样做没有收益。如果小表之间没有关联条件，反而有害，因为那是笛卡尔积。内连接可以自由调换顺序，外连接则要确认保留下来的行不变。</translation>
    </message>
    <message>
        <source>Reusing a broadcast or a cache</source>
        <translation>复用广播与缓存</translation>
    </message>
    <message>
        <source>What Spark shares within a query, and what a cache adds.</source>
        <translation>Spark 在一个查询内共用什么，缓存又能带来什么。</translation>
    </message>
    <message>
        <source>same columns</source>
        <translation>相同的列</translation>
    </message>
    <message>
        <source>other columns</source>
        <translation>不同的列</translation>
    </message>
    <message>
        <source>other columns cached</source>
        <translation>不同的列，已缓存</translation>
    </message>
    <message>
        <source>This query joins the city table twice, on the same key and for the same columns. How many times is it broadcast?</source>
        <translation>这个查询两次 Join 城市表，key 和用到的列都相同。它会被广播几次？</translation>
    </message>
    <message>
        <source>Once</source>
        <translation>一次</translation>
    </message>
    <message>
        <source>Twice</source>
        <translation>两次</translation>
    </message>
    <message>
        <source>Once, but only if it is cached</source>
        <translation>一次，但前提是已缓存</translation>
    </message>
    <message>
        <source>The two broadcasts have the same plan, so the second becomes a ReusedExchange. If one join takes another column, the plans differ and there are {other_columns.broadcasts}, whether or not the table is cached.</source>
        <translation>两个广播的计划相同，所以第二个变成 ReusedExchange。如果其中一个 Join 取了别的列，计划就不同了，无论表是否缓存都要广播 {other_columns.broadcasts} 次。</translation>
    </message>
    <message>
        <source>Two joins shared one broadcast.</source>
        <translation>两个 Join 共用了一个广播。</translation>
    </message>
    <message>
        <source>The same table went through the driver twice.</source>
        <translation>同一张表两次经过 Driver。</translation>
    </message>
    <message>
        <source>Columns of the second join</source>
        <translation>第二个 Join 用到的列</translation>
    </message>
    <message>
        <source>the same</source>
        <translation>相同</translation>
    </message>
    <message>
        <source>others</source>
        <translation>其他列</translation>
    </message>
    <message>
        <source>A second broadcast is a second copy on the driver and on every executor.</source>
        <translation>多一次广播，Driver 和每个 Executor 上就多一份副本。</translation>
    </message>
    <message>
        <source>Identical plans share one broadcast. A cache does not make different ones identical.</source>
        <translation>计划相同才能共用广播。缓存不会让不同的计划变得相同。</translation>
    </message>
    <message>
        <source>Give both joins the same rows and columns of the small table. Cache it only if it is costly to compute and later actions need it too.</source>
        <translation>让两个 Join 使用小表相同的行和列。只有它计算代价高、后续 action 也要用时，才缓存它。</translation>
    </message>
    <message>
        <source>A small table is joined many times. What does Spark reuse by itself, and when should you cache?</source>
        <translation>一张小表被 Join 了很多次。Spark 会自动复用什么？什么时候应该缓存？</translation>
    </message>
    <message>
        <source>Within one query, Spark reuses a broadcast or a shuffle whose plan is exactly that of another: the same table, filters, columns and key. The plan shows it as ReusedExchange. One more column or filter on one side is enough to make {other_columns.broadcasts} broadcasts.</source>
        <translation>在一个查询内，如果某个广播或 Shuffle 的计划与另一个完全相同（表、过滤条件、列和 key 都一样），Spark 就会复用它，计划中显示为 ReusedExchange。只要一侧多一列或多一个过滤条件，就会变成 {other_columns.broadcasts} 次广播。</translation>
    </message>
    <message>
        <source>A broadcast is not shared between queries. Each new query reads, collects and builds the table again, even if the DataFrame was marked with broadcast().</source>
        <translation>广播的哈希表不会在查询之间共用。即使 DataFrame 用 broadcast() 标记过，每个新查询也都要重新读取、收集和构建这张表。</translation>
    </message>
    <message>
        <source>A cache keeps a DataFrame&apos;s rows on the executors, so later actions skip the work that made them. It pays when that work is costly and is used at least twice. It does not keep the hash table, and it takes memory from joins and sorts, so I unpersist it when I am done.</source>
        <translation>缓存把 DataFrame 的行保存在 Executor 上，后续 action 就不必重算。计算代价高且至少用两次时才划算。它不保存哈希表，还会挤占 Join 和排序的内存，所以用完后我会 unpersist。</translation>
    </message>
    <message>
        <source>Keys of different types</source>
        <translation>key 的类型不一致</translation>
    </message>
    <message>
        <source>Spark casts one key without a word, and the cast undoes the table&apos;s buckets.</source>
        <translation>Spark 会悄悄转换其中一个 key 的类型，而转换会让表的分桶失效。</translation>
    </message>
    <message>
        <source>int and bigint</source>
        <translation>int 与 bigint</translation>
    </message>
    <message>
        <source>both bigint</source>
        <translation>都是 bigint</translation>
    </message>
    <message>
        <source>Both tables have 200 buckets by user_id. It is an int in events, and a bigint in users. What is shuffled?</source>
        <translation>两张表都按 user_id 分成 200 个桶。它在 events 里是 int，在 users 里是 bigint。哪些表要 Shuffle？</translation>
    </message>
    <message>
        <source>Only events, the large table</source>
        <translation>只有大表 events</translation>
    </message>
    <message>
        <source>Spark widens the int to a bigint, and the same number has another hash as a bigint. The buckets of events are then of no use, and {int_and_bigint.shuffled} is shuffled.</source>
        <translation>Spark 把 int 提升为 bigint，而同一个数作为 bigint 的哈希值不同。events 的分桶因此失效，要 Shuffle {int_and_bigint.shuffled}。</translation>
    </message>
    <message>
        <source>Tasks 1 to 3 each read one bucket of events. The same key lay in different buckets of the two tables, so the events had to move.</source>
        <translation>Task 1 到 3 各读取 events 的一个桶。同一个 key 在两张表里可能位于不同的桶，所以 events 必须移动。</translation>
    </message>
    <message>
        <source>Equal types give equal hashes, so the buckets line up.</source>
        <translation>类型相同，哈希值就相同，桶也就对齐了。</translation>
    </message>
    <message>
        <source>Type of user_id in events</source>
        <translation>events 中 user_id 的类型</translation>
    </message>
    <message>
        <source>Look for the cast in the keys of the Exchange.</source>
        <translation>在 Exchange 的 key 里找一找 cast。</translation>
    </message>
    <message>
        <source>One cast that nobody wrote costs a shuffle of {int_and_bigint.shuffled}.</source>
        <translation>一个没人写过的 cast，代价是 {int_and_bigint.shuffled} 的 Shuffle。</translation>
    </message>
    <message>
        <source>Store the key with the same type in both tables. The side that a query casts cannot use its buckets.</source>
        <translation>两张表用相同的类型存储 key。在查询里被 cast 的一侧无法利用它的分桶。</translation>
    </message>
    <message>
        <source>What happens when the two keys of a join have different types?</source>
        <translation>Join 两侧的 key 类型不同时会发生什么？</translation>
    </message>
    <message>
        <source>Spark does not refuse the join. It casts one key or both to a common type, and joins on the cast. The only sign is a cast in the join&apos;s keys in explain().</source>
        <translation>Spark 不会拒绝这个 Join。它把一侧或两侧的 key 转换为公共类型，再按转换后的值 Join。唯一的迹象是 explain() 里 Join key 上的 cast。</translation>
    </message>
    <message>
        <source>The hash of a value depends on its type, so buckets or an earlier partitioning on the cast side no longer count. Here that brings back a shuffle of {int_and_bigint.shuffled}: {int_and_bigint.seconds} in place of {both_bigint.seconds}.</source>
        <translation>值的哈希取决于类型，所以被转换一侧的分桶或之前的分区都会失效。这里因此又多出 {int_and_bigint.shuffled} 的 Shuffle，耗时从 {both_bigint.seconds} 增加到 {int_and_bigint.seconds}。</translation>
    </message>
    <message>
        <source>Text against a number is worse, because it can change the result. &quot;007&quot; and &quot;7&quot; become the same key. Text that is no number fails the query in ANSI mode, and otherwise becomes null, which can skew an outer join. The lasting cure is one type for the key in every table.</source>
        <translation>字符串与数字比较更糟，因为可能改变结果：&quot;007&quot; 和 &quot;7&quot; 会变成同一个 key。不是数字的字符串在 ANSI 模式下会让查询失败，否则会变成 null，又可能使外连接倾斜。根本的办法是让这个 key 在所有表中使用同一种类型。</translation>
    </message>
    <message>
        <source>Ranges joined to points</source>
        <translation>点与区间的 Join</translation>
    </message>
    <message>
        <source>With no equality to hash or sort on, Spark tests each of 10 million addresses against each of 50,000 ranges.</source>
        <translation>没有可用于哈希或排序的等值条件，Spark 只能把 1000 万个地址逐个与 5 万个区间比较。</translation>
    </message>
</context>
<context>
    <name>model</name>
    <message>
        <source>allowed</source>
        <translation>允许</translation>
    </message>
    <message>
        <source>built</source>
        <translation>构建后</translation>
    </message>
    <message>
        <source>change</source>
        <translation>变化</translation>
    </message>
    <message>
        <source>changes</source>
        <translation>变化</translation>
    </message>
    <message>
        <source>cluster</source>
        <translation>集群</translation>
    </message>
    <message>
        <source>collected</source>
        <translation>收集量</translation>
    </message>
    <message>
        <source>core-hours</source>
        <translation>核时</translation>
    </message>
    <message>
        <source>cost</source>
        <translation>成本</translation>
    </message>
    <message>
        <source>executors</source>
        <translation>Executor 数</translation>
    </message>
    <message>
        <source>failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>headroom</source>
        <translation>余量</translation>
    </message>
    <message>
        <source>input</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>joins</source>
        <translation>Join</translation>
    </message>
    <message>
        <source>key</source>
        <translation>key</translation>
    </message>
    <message>
        <source>limit</source>
        <translation>上限</translation>
    </message>
    <message>
        <source>needs</source>
        <translation>需要</translation>
    </message>
    <message>
        <source>new</source>
        <translation>新增</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>of</source>
        <translation>对象</translation>
    </message>
    <message>
        <source>off</source>
        <translation>关</translation>
    </message>
    <message>
        <source>on</source>
        <translation>开</translation>
    </message>
    <message>
        <source>ok</source>
        <translation>正常</translation>
    </message>
    <message>
        <source>outcome</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>queries</source>
        <translation>查询</translation>
    </message>
    <message>
        <source>query</source>
        <translation>查询</translation>
    </message>
    <message>
        <source>rows</source>
        <translation>行数</translation>
    </message>
    <message>
        <source>same</source>
        <translation>相同</translation>
    </message>
    <message>
        <source>seconds</source>
        <translation>耗时</translation>
    </message>
    <message>
        <source>skew</source>
        <translation>倾斜</translation>
    </message>
    <message>
        <source>spill</source>
        <translation>溢写</translation>
    </message>
    <message>
        <source>stage</source>
        <translation>Stage</translation>
    </message>
    <message>
        <source>table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>tasks</source>
        <translation>Task</translation>
    </message>
    <message>
        <source>time</source>
        <translation>耗时</translation>
    </message>
    <message>
        <source>output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>exchanges</source>
        <translation>Exchange</translation>
    </message>
    <message>
        <source>replaying</source>
        <translation>正在回放</translation>
    </message>
    <message>
        <source>sweeping</source>
        <translation>正在扫描</translation>
    </message>
    <message>
        <source>chosen</source>
        <translation>选定</translation>
    </message>
    <message>
        <source>unsafe</source>
        <translation>不安全</translation>
    </message>
    <message>
        <source>{} by {}</source>
        <translation>{0} 按 {1} 分区</translation>
    </message>
    <message>
        <source>{} by ranges of {}</source>
        <translation>{0} 按 {1} 的范围</translation>
    </message>
    <message>
        <source>{} to one task</source>
        <translation>{0} 到单个 Task</translation>
    </message>
    <message>
        <source>{} round-robin</source>
        <translation>{0} 轮询</translation>
    </message>
    <message>
        <source>{} task(s)</source>
        <translation>{0} 个 Task</translation>
    </message>
    <message>
        <source>{} line(s)</source>
        <translation>{0} 行</translation>
    </message>
    <message>
        <source>{} job(s)</source>
        <translation>{0} 个 Job</translation>
    </message>
    <message>
        <source>{} event(s)</source>
        <translation>{0} 个事件</translation>
    </message>
    <message>
        <source>{} SQL execution(s)</source>
        <translation>{0} 个 SQL 执行</translation>
    </message>
    <message>
        <source>{} failed attempt(s)</source>
        <translation>{0} 次失败的尝试</translation>
    </message>
    <message>
        <source>{} slow task(s)</source>
        <translation>{0} 个慢 Task</translation>
    </message>
    <message>
        <source>{} executor(s)</source>
        <translation>{0} 个 Executor</translation>
    </message>
    <message>
        <source>{} query</source>
        <translation>{0} 个查询</translation>
    </message>
    <message>
        <source>{} queries</source>
        <translation>{0} 个查询</translation>
    </message>
    <message>
        <source>a measured {}</source>
        <translation>实测 {0}</translation>
    </message>
    <message>
        <source>an estimated {}</source>
        <translation>估计 {0}</translation>
    </message>
    <message>
        <source>A {}</source>
        <translation>{0}</translation>
    </message>
    <message>
        <source>the {} of {}</source>
        <translation>{1} 的 {0}</translation>
    </message>
    <message>
        <source>shuffle by {}</source>
        <translation>按 {0} 做 Shuffle</translation>
    </message>
    <message>
        <source>shuffle by ranges of {}</source>
        <translation>按范围 Shuffle，key 为 {0}</translation>
    </message>
    <message>
        <source>{} to one partition</source>
        <translation>{0} 到单个分区</translation>
    </message>
    <message>
        <source>dealt out</source>
        <translation>轮询分发</translation>
    </message>
    <message>
        <source>cache only the columns that are read ({})</source>
        <translation>只缓存实际读取的列（{0}）</translation>
    </message>
    <message>
        <source>Code that names another column of that DataFrame then fails, even if it never uses the values.</source>
        <translation>此后引用该 DataFrame 其他列的代码会报错，即使它并不使用那些值。</translation>
    </message>
    <message>
        <source>drop the cache of {}</source>
        <translation>去掉 {0} 的缓存</translation>
    </message>
    <message>
        <source>Each action then reads the sources again, and sees any change to them.</source>
        <translation>此后每个 action 都会重新读取数据源，并看到数据源的变化。</translation>
    </message>
    <message>
        <source>drop the cache of {}, and the count that fills it</source>
        <translation>去掉 {0} 的缓存，以及用来填充缓存的 count</translation>
    </message>
    <message>
        <source>Is the count only there to fill the cache?</source>
        <translation>这个 count 只是为了填充缓存吗？</translation>
    </message>
    <message>
        <source>The cache of {} holds {} of {}</source>
        <translation>{0} 的缓存有 {1}，共 {2}</translation>
    </message>
    <message>
        <source>{} row(s)</source>
        <translation>{0} 行</translation>
    </message>
    <message>
        <source>{} column(s)</source>
        <translation>{0} 列</translation>
    </message>
    <message>
        <source>{}, of which the job reads {}</source>
        <translation>{0}，作业只读取其中 {1}</translation>
    </message>
    <message>
        <source>{}. It is only counted.</source>
        <translation>{0}。它只用于 count。</translation>
    </message>
    <message>
        <source>{}. It is used once.</source>
        <translation>{0}。它只被使用一次。</translation>
    </message>
    <message>
        <source>{}. It is used {} times.</source>
        <translation>{0}。它被使用 {1} 次。</translation>
    </message>
    <message>
        <source>let AQE merge the partitions of caches</source>
        <translation>让 AQE 合并缓存的分区</translation>
    </message>
    <message>
        <source>{}, and {}</source>
        <translation>{0}，并且 {1}</translation>
    </message>
    <message>
        <source>Spark reads {} of CSV or JSON an extra time, only to infer its schema.</source>
        <translation>Spark 多读了一遍 {0} 的 CSV 或 JSON，只为推断 schema。</translation>
    </message>
    <message>
        <source>give spark.read the schema</source>
        <translation>给 spark.read 指定 schema</translation>
    </message>
    <message>
        <source>A column that later files add is then not read.</source>
        <translation>此后新文件里增加的列不会被读取。</translation>
    </message>
    <message>
        <source>The scan of {} opens {} of about {} each.</source>
        <translation>扫描 {0} 要打开 {1}，每个约 {2}。</translation>
    </message>
    <message>
        <source>{} small file(s)</source>
        <translation>{0} 个小文件</translation>
    </message>
    <message>
        <source>compact {} into fewer files</source>
        <translation>把 {0} 合并成更少的文件</translation>
    </message>
    <message>
        <source>Check whether the job that writes the table can be changed. Compacting it afterwards pays only if it is read again.</source>
        <translation>请确认能否修改写这张表的作业。事后合并小文件，只有在表还会被再次读取时才划算。</translation>
    </message>
    <message>
        <source>{} and {} more</source>
        <translation>{0} 及另外 {1} 个</translation>
    </message>
    <message>
        <source>the scan of {}</source>
        <translation>对 {0} 的扫描</translation>
    </message>
    <message>
        <source>a UDF over {}</source>
        <translation>{0} 上的 UDF</translation>
    </message>
    <message>
        <source>a window over {}</source>
        <translation>{0} 上的窗口</translation>
    </message>
    <message>
        <source>the total of {}</source>
        <translation>{0} 的汇总</translation>
    </message>
    <message>
        <source>{} grouped by {}</source>
        <translation>{0} 按 {1} 分组的结果</translation>
    </message>
    <message>
        <source>The job computes {} {} times, in {} {}.</source>
        <translation>作业把 {0} 计算了 {1} 次，位于 {2} {3}。</translation>
    </message>
    <message>
        <source>the branches of query</source>
        <translation>各分支，所属查询为</translation>
    </message>
    <message>
        <source>{}, with different filters</source>
        <translation>{0}，过滤条件各不相同</translation>
    </message>
    <message>
        <source>cache {}</source>
        <translation>缓存 {0}</translation>
    </message>
    <message>
        <source>The cache takes storage memory until it is unpersisted, and later actions do not see changes to its sources.</source>
        <translation>缓存在 unpersist 之前一直占用存储内存，而且之后的 action 看不到数据源的变化。</translation>
    </message>
    <message>
        <source>handle all {} values of {} in one pass</source>
        <translation>一趟处理完 {1} 的全部 {0} 个取值</translation>
    </message>
    <message>
        <source>Do the {} uses differ only in the value of {}?</source>
        <translation>这 {0} 次使用是否只有 {1} 的取值不同？</translation>
    </message>
    <message>
        <source>drop the count, or let the next action observe it</source>
        <translation>去掉 count，或让下一个 action 用 observe 顺便统计</translation>
    </message>
    <message>
        <source>Can the job do without that count until its next action has run?</source>
        <translation>在下一个 action 运行之前，作业能否不用这个 count？</translation>
    </message>
    <message>
        <source>The job&apos;s own {} sorts and shuffles {} of {}, which {} already share.</source>
        <translation>作业自己的 {0} 对 {2} 的 {1} 做排序和 Shuffle，而这些数据已经由 {3} 分担。</translation>
    </message>
    <message>
        <source>Stage {} ({}) keeps {} of {} busy. {}</source>
        <translation>Stage {0}（{1}）只用到 {3} 中的 {2}。{4}</translation>
    </message>
    <message>
        <source>few</source>
        <translation>少数几个</translation>
    </message>
    <message>
        <source>{} slot(s)</source>
        <translation>{0} 个槽位</translation>
    </message>
    <message>
        <source>Check that no later step depends on the order of the rows, or on which partition they are in.</source>
        <translation>请确认后续步骤不依赖行的顺序，也不依赖行所在的分区。</translation>
    </message>
    <message>
        <source>The job&apos;s own {} sends all rows there, so no setting changes that.</source>
        <translation>作业自己的 {0} 把所有行都发到那里，任何配置都改变不了。</translation>
    </message>
    <message>
        <source>The job&apos;s own {} also limits all the work before it in the stage.</source>
        <translation>作业自己的 {0} 还限制了同一 Stage 中它之前所有工作的并行度。</translation>
    </message>
    <message>
        <source>leave the number out of {}</source>
        <translation>去掉 {0} 中的分区数</translation>
    </message>
    <message>
        <source>To keep the number of files, use repartition({}), which limits only the write.</source>
        <translation>若要保持文件数不变，请用 repartition({0})，它只限制写出这一步。</translation>
    </message>
    <message>
        <source>raise {} to repartition({})</source>
        <translation>把 {0} 提高为 repartition({1})</translation>
    </message>
    <message>
        <source>remove {}</source>
        <translation>去掉 {0}</translation>
    </message>
    <message>
        <source>The job&apos;s {} takes up to that many rows from every task and sends them all to one, which also does all the work after it. No setting changes that.</source>
        <translation>作业的 {0} 从每个 Task 最多取这么多行，再全部发给一个 Task，之后的工作也都由它完成。任何配置都改变不了。</translation>
    </message>
    <message>
        <source>repartition after {}</source>
        <translation>在 {0} 之后重分区</translation>
    </message>
    <message>
        <source>take a sample in place of {}</source>
        <translation>用采样代替 {0}</translation>
    </message>
    <message>
        <source>Check that the job can do with {} of the rows, which is now about {}, in place of an exact number.</source>
        <translation>请确认作业可以接受 {0} 的行（目前约 {1}），而不要求精确的行数。</translation>
    </message>
    <message>
        <source>{} file(s)</source>
        <translation>{0} 个文件</translation>
    </message>
    <message>
        <source>{} is in {} that Spark cannot split, as with gzip or multiLine, so one task reads each.</source>
        <translation>{0} 存放在 {1} 中，Spark 无法切分（如 gzip 或 multiLine），所以每个文件只由一个 Task 读取。</translation>
    </message>
    <message>
        <source>{} is in {}, with too few splits or row groups for more tasks.</source>
        <translation>{0} 存放在 {1} 中，分片或 row group 太少，无法分给更多 Task。</translation>
    </message>
    <message>
        <source>repartition right after {} is read</source>
        <translation>读取 {0} 后立即重分区</translation>
    </message>
    <message>
        <source>the read of {}</source>
        <translation>读取 {0}</translation>
    </message>
    <message>
        <source>store {} so that it can be split</source>
        <translation>以可切分的格式存储 {0}</translation>
    </message>
    <message>
        <source>Check whether the producer of those files can change them. Converting them pays only if they are read again.</source>
        <translation>请确认这些文件的上游能否修改。转换格式只有在文件还会被再次读取时才划算。</translation>
    </message>
    <message>
        <source>The JDBC read of {} has numPartitions={}, so one task and one connection fetch each part.</source>
        <translation>{0} 的 JDBC 读取设置了 numPartitions={1}，每一部分只由一个 Task 通过一个连接拉取。</translation>
    </message>
    <message>
        <source>&lt;a numeric or date column&gt;</source>
        <translation>&lt;a numeric or date column&gt;</translation>
    </message>
    <message>
        <source>read {} over {} connections</source>
        <translation>用 {1} 个连接读取 {0}</translation>
    </message>
    <message>
        <source>Check that {} is indexed and evenly spread, and that the database can serve {} queries at once. Each sees the table at its own moment.</source>
        <translation>请确认 {0} 有索引且分布均匀，数据库也能同时承受 {1} 个查询。各个查询看到的是不同时刻的表。</translation>
    </message>
    <message>
        <source>This happens in {} queries.</source>
        <translation>有 {0} 个查询出现这种情况。</translation>
    </message>
    <message>
        <source>The job then writes {} in place of {}.</source>
        <translation>此后作业写出 {0}，而不是 {1}。</translation>
    </message>
    <message>
        <source>The setting was judged on every query of the job.</source>
        <translation>该配置已在作业的每个查询上评估过。</translation>
    </message>
    <message>
        <source>The input lacks the sizes to prove that the changed job succeeds, so try it first.</source>
        <translation>输入缺少数据量，无法证明修改后的作业会成功，请先试跑。</translation>
    </message>
    <message>
        <source>You can {}. The job then takes about {} instead of {}.</source>
        <translation>可以 {0}。此后作业约需 {1}，而不是 {2}。</translation>
    </message>
    <message>
        <source>The UDF {} sends {} to Python workers, {}.</source>
        <translation>UDF {0} 把 {1} 发给 Python worker，{2}。</translation>
    </message>
    <message>
        <source>in Arrow batches</source>
        <translation>按 Arrow 批次传输</translation>
    </message>
    <message>
        <source>which call it once for each</source>
        <translation>每行调用一次</translation>
    </message>
    <message>
        <source>The UDFs {} send {} to Python workers.</source>
        <translation>UDF {0} 把 {1} 发给 Python worker。</translation>
    </message>
    <message>
        <source>Spark evaluates it twice: once for a filter on its result, and again for the column.</source>
        <translation>Spark 会计算它两次：一次用于过滤其结果，一次用于生成列。</translation>
    </message>
    <message>
        <source>replace the UDF with built-in functions</source>
        <translation>用内置函数替换 UDF</translation>
    </message>
    <message>
        <source>joinscope cannot see the function. Can built-in functions compute the same values? The gain assumes about one string function.</source>
        <translation>joinscope 看不到函数内容。内置函数能算出相同的值吗？收益按大约一个字符串函数的开销估算。</translation>
    </message>
    <message>
        <source>mark the UDF as non-deterministic, so that Spark evaluates it once</source>
        <translation>把 UDF 标记为非确定性，让 Spark 只计算一次</translation>
    </message>
    <message>
        <source>Spark then moves no filter past the UDF, so put the other filters before it.</source>
        <translation>此后 Spark 不会把过滤条件下推过该 UDF，所以请把其他过滤条件写在它之前。</translation>
    </message>
    <message>
        <source>The UDF then also sees the rows that find no match. Does it accept them, and does it always give the same value for the same arguments?</source>
        <translation>此后 UDF 也会处理匹配不上的行。它能接受这些行吗？相同的参数是否总得到相同的值？</translation>
    </message>
    <message>
        <source>apply the UDF before the join, to the {} of {}</source>
        <translation>在 Join 之前，对 {1} 的 {0} 调用 UDF</translation>
    </message>
    <message>
        <source>{}, in place of the coalesce() there</source>
        <translation>{0}，代替原有的 coalesce()</translation>
    </message>
    <message>
        <source>{}, in place of the repartition() there</source>
        <translation>{0}，代替原有的 repartition()</translation>
    </message>
    <message>
        <source>SELECT /*+ REBALANCE({}) */ * FROM {{df}}</source>
        <translation>SELECT /*+ REBALANCE({}) */ * FROM {{df}}</translation>
    </message>
    <message>
        <source>rebalance by {} before the write</source>
        <translation>写出前按 {0} 做 rebalance</translation>
    </message>
    <message>
        <source>repartition by {} before the write</source>
        <translation>写出前按 {0} 重分区</translation>
    </message>
    <message>
        <source>It needs AQE, which splits the large partitions.</source>
        <translation>这需要 AQE 来拆分大分区。</translation>
    </message>
    <message>
        <source>One task writes all of a partition, so once one grows past a few GiB, use the hint REBALANCE({}) instead.</source>
        <translation>一个分区全部由一个 Task 写出，所以分区超过几 GiB 后，请改用 REBALANCE({0}) 提示。</translation>
    </message>
    <message>
        <source>repartition into {} by {} before the write</source>
        <translation>写出前按 {1} 重分区为 {0}</translation>
    </message>
    <message>
        <source>call {} before the write</source>
        <translation>写出前调用 {0}</translation>
    </message>
    <message>
        <source>Raise that number as the data or the cluster grows.</source>
        <translation>数据或集群增长后，请相应调大这个数。</translation>
    </message>
    <message>
        <source>raise maxRecordsPerFile to {}</source>
        <translation>把 maxRecordsPerFile 提高到 {0}</translation>
    </message>
    <message>
        <source>Check that no reader needs files of at most {}.</source>
        <translation>请确认下游不要求每个文件最多 {0}。</translation>
    </message>
    <message>
        <source>write {} without partitionBy({})</source>
        <translation>写 {0} 时不使用 partitionBy({1})</translation>
    </message>
    <message>
        <source>Check that no reader depends on the folders of {}. A filter on it then prunes no folder.</source>
        <translation>请确认下游不依赖 {0} 的目录。此后按它过滤将无法裁剪目录。</translation>
    </message>
    <message>
        <source>sort by {} first</source>
        <translation>先按 {0} 排序</translation>
    </message>
    <message>
        <source>The rows of each partition keep their order.</source>
        <translation>每个分区内的行顺序不变。</translation>
    </message>
    <message>
        <source>The job sorts all rows by {} before it writes {}, which takes a sampling pass and a shuffle.</source>
        <translation>作业在写 {1} 之前按 {0} 做全局排序，这需要一趟采样和一次 Shuffle。</translation>
    </message>
    <message>
        <source>remove the orderBy before the write</source>
        <translation>去掉写出前的 orderBy</translation>
    </message>
    <message>
        <source>Check that no reader needs the files in order, or skips files by {}. Spark does not keep that order when it reads them.</source>
        <translation>请确认下游不要求文件有序，也不按 {0} 跳过文件。Spark 读取时并不保持该顺序。</translation>
    </message>
    <message>
        <source>The write to {} compresses with gzip, which is slow.</source>
        <translation>写 {0} 时使用 gzip 压缩，速度很慢。</translation>
    </message>
    <message>
        <source>compress with zstd</source>
        <translation>改用 zstd 压缩</translation>
    </message>
    <message>
        <source>The files stay about as large. Very old readers do not know zstd.</source>
        <translation>文件大小基本不变。很旧的读取程序不支持 zstd。</translation>
    </message>
    <message>
        <source>name the source&apos;s values of {} in the MERGE&apos;s condition</source>
        <translation>在 MERGE 条件中列出源表 {0} 的取值</translation>
    </message>
    <message>
        <source>Check that the source has {}, never null, and that a row&apos;s {} never changes. Otherwise the MERGE misses the old row, and may insert it a second time.</source>
        <translation>请确认源表有 {0} 且从不为 null，并且一行的 {1} 不会改变。否则 MERGE 会漏掉旧行，还可能重复插入。</translation>
    </message>
    <message>
        <source>Tasks keep {} busy for {} of the time.</source>
        <translation>Task 在 {1} 的时间里占满了 {0}。</translation>
    </message>
    <message>
        <source>{} {} of their work is in {} with the same steps ({}), which each read about {}.</source>
        <translation>{0} 其中 {1} 的工作量在步骤相同的 {2} 里（{3}），每个约读取 {4}。</translation>
    </message>
    <message>
        <source>Check whether they read the same rows. If so, one pass or a cache can serve them all.</source>
        <translation>请检查它们读的是不是同一批行。如果是，扫描一遍或加一个缓存就够了。</translation>
    </message>
    <message>
        <source>{} {} of their work is in stage {} ({}).</source>
        <translation>{0} 其中 {1} 的工作量在 Stage {2}（{3}）。</translation>
    </message>
    <message>
        <source>It takes less work or more cores to be faster. Check which rows and columns the job needs.</source>
        <translation>要想更快，只能减少工作量或增加核数。请检查作业真正需要哪些行和列。</translation>
    </message>
    <message>
        <source>The {} and the JVM need {} {} beside the heap, but the container has {}. It is killed if more than {} of the heap is ever used.</source>
        <translation>{0} 和 JVM 在堆之外 {1} 需要 {2}，但容器只有 {3}。堆的使用量一旦超过 {4}，容器就会被杀掉。</translation>
    </message>
    <message>
        <source>at least</source>
        <translation>至少</translation>
    </message>
    <message>
        <source>Set {}={}, or run fewer cores in each executor. A larger heap does not help.</source>
        <translation>请设置 {0}={1}，或减少每个 Executor 的核数。加大堆没有用。</translation>
    </message>
    <message>
        <source>Stage {} runs out of attempts after {}, which fails its job.</source>
        <translation>Stage {0} 在 {1} 后用尽重试次数，导致作业失败。</translation>
    </message>
    <message>
        <source>Check why its tasks fail. spark.task.maxFailures and spark.stage.maxConsecutiveAttempts set the limits.</source>
        <translation>请检查 Task 失败的原因。上限由 spark.task.maxFailures 和 spark.stage.maxConsecutiveAttempts 决定。</translation>
    </message>
    <message>
        <source>Nothing stands out. The most task time goes to stage {} ({}), which takes {}.</source>
        <translation>没有明显问题。计算量最大的是 Stage {0}（{1}），耗时 {2}。</translation>
    </message>
    <message>
        <source>{} of {}</source>
        <translation>{0} / {1}</translation>
    </message>
    <message>
        <source>Spark spends {} listing the files{} before it can read them.</source>
        <translation>Spark 花了 {0} 列举文件 {1}，之后才能读取。</translation>
    </message>
    <message>
        <source>One listing covers {}.</source>
        <translation>其中一次列举涉及 {0}。</translation>
    </message>
    <message>
        <source>{} path(s)</source>
        <translation>{0} 个路径</translation>
    </message>
    <message>
        <source>Read only the partition folders that you need, with the basePath option, and reuse the DataFrame, since each spark.read lists again. A table in a catalog, Delta or Iceberg prunes before it lists.</source>
        <translation>请用 basePath 选项只读取需要的分区目录，并复用 DataFrame，因为每次 spark.read 都会重新列举。Catalog、Delta 或 Iceberg 中的表会先裁剪再列举。</translation>
    </message>
    <message>
        <source>The driver spends {} planning and generating code.</source>
        <translation>Driver 花了 {0} 生成执行计划和代码。</translation>
    </message>
    <message>
        <source>The plan has {}.</source>
        <translation>计划中有 {0}。</translation>
    </message>
    <message>
        <source>{} operator(s)</source>
        <translation>{0} 个算子</translation>
    </message>
    <message>
        <source>Make the plan smaller. Use one select or withColumns in place of a loop of withColumn or union, and cut a long chain of steps with localCheckpoint() or by writing it out.</source>
        <translation>请缩小计划。用一次 select 或 withColumns 代替循环调用 withColumn 或 union，并用 localCheckpoint() 或落盘来截断过长的血缘。</translation>
    </message>
    <message>
        <source>It does so {} times, for {} at most.</source>
        <translation>共发生 {0} 次，最长一次 {1}。</translation>
    </message>
    <message>
        <source>Run fewer, larger queries. Replace a loop of actions with one groupBy or join.</source>
        <translation>请合并成更少、更大的查询。用一次 groupBy 或 Join 代替循环执行的 action。</translation>
    </message>
    <message>
        <source>The plan is small. The first query of a session also loads Spark&apos;s classes, which no setting avoids. In a later one, check for a slow catalog, and for old output that an overwrite must delete first.</source>
        <translation>计划并不大。会话的第一个查询还要加载 Spark 的类，任何配置都无法避免。如果是后面的查询，请检查 Catalog 是否太慢，以及覆盖写是否要先删除旧输出。</translation>
    </message>
    <message>
        <source>After the last task, the driver spends {} committing the output{}.</source>
        <translation>最后一个 Task 结束后，Driver 花了 {0} 提交输出 {1}。</translation>
    </message>
    <message>
        <source>It has {}.</source>
        <translation>共有 {0}。</translation>
    </message>
    <message>
        <source>The driver moves each file in turn, so write fewer: repartition by the partition columns first.</source>
        <translation>Driver 要逐个移动文件，所以请少写一些文件：先按分区列重分区。</translation>
    </message>
    <message>
        <source>On an object store, moving a file copies it. Use the store&apos;s own committer, such as S3A&apos;s magic committer, or write Delta or Iceberg. For a table in a catalog, also check how long the catalog takes to answer.</source>
        <translation>在对象存储上，移动文件就是复制。请使用存储自带的 committer（如 S3A 的 magic committer），或改写 Delta、Iceberg。如果是 Catalog 中的表，还要检查 Catalog 的响应时间。</translation>
    </message>
    <message>
        <source>For {} this shell or notebook is idle or runs its own code.</source>
        <translation>这个 shell 或 notebook 有 {0} 处于空闲，或在运行自己的代码。</translation>
    </message>
    <message>
        <source>For {} the job runs its own code on the driver, and no stage runs.</source>
        <translation>作业有 {0} 在 Driver 上运行自己的代码，期间没有 Stage 在运行。</translation>
    </message>
    <message>
        <source>The longest gap is {}, from {} into the run</source>
        <translation>最长的空档为 {0}，始于运行后 {1}</translation>
    </message>
    <message>
        <source>{}, after {}</source>
        <translation>{0}，在 {1} 之后</translation>
    </message>
    <message>
        <source>{}, before {}.</source>
        <translation>{0}，在 {1} 之前。</translation>
    </message>
    <message>
        <source>No query is slower for it. It costs money only while the session holds executors.</source>
        <translation>这不会拖慢任何查询，只在会话占着 Executor 时产生费用。</translation>
    </message>
    <message>
        <source>That call also finds its files in this gap, which the log cannot tell from your code. Time the lines before it. If they are quick, read fewer folders and give the schema.</source>
        <translation>该调用也在这段空档里查找文件，日志无法把它和你的代码区分开。请给它之前的代码计时；如果那些代码很快，就少读一些目录并指定 schema。</translation>
    </message>
    <message>
        <source>Profile the driver there. Move loops over collected rows and pandas work into Spark, and work that needs no cluster to before the session starts or after spark.stop(). Building a very long DataFrame also counts here.</source>
        <translation>请对 Driver 的这一段做性能分析。把遍历 collect 结果的循环和 pandas 计算移到 Spark 里，把不需要集群的工作移到会话启动之前或 spark.stop() 之后。构建很长的 DataFrame 也算在这里。</translation>
    </message>
    <message>
        <source>The driver spends {} building broadcasts, most of all that{}, with {}.</source>
        <translation>Driver 花了 {0} 构建广播，最耗时的一个 {1} 有 {2}。</translation>
    </message>
    <message>
        <source>One thread builds each while the cluster waits. Filter that side and drop its unused columns, or shuffle the join: remove its broadcast hint, or lower spark.sql.autoBroadcastJoinThreshold.</source>
        <translation>每个广播由单线程构建，集群只能等待。请过滤该侧并去掉不用的列，或改走 Shuffle Join：去掉广播提示，或调低 spark.sql.autoBroadcastJoinThreshold。</translation>
    </message>
    <message>
        <source>After the last task, the driver spends {} taking in the result.</source>
        <translation>最后一个 Task 结束后，Driver 花了 {0} 接收结果。</translation>
    </message>
    <message>
        <source>Aggregate or write the rows in place of collecting them. For toPandas, set spark.sql.execution.arrow.pyspark.enabled=true.</source>
        <translation>请聚合或写出这些行，而不要 collect。使用 toPandas 时，请设置 spark.sql.execution.arrow.pyspark.enabled=true。</translation>
    </message>
    <message>
        <source>The driver spends {} in commands that run no stage. The longest is {}, at {}.</source>
        <translation>Driver 在不产生 Stage 的命令上花了 {0}。最久的是 {1}，耗时 {2}。</translation>
    </message>
    <message>
        <source>They wait for the catalog or the file system. Drop those that the job does not need, and change many partitions in one statement.</source>
        <translation>它们在等待 Catalog 或文件系统。请去掉作业不需要的命令，并用一条语句修改多个分区。</translation>
    </message>
    <message>
        <source>The application waits {} for its first executor.</source>
        <translation>应用等待第一个 Executor 用了 {0}。</translation>
    </message>
    <message>
        <source>Check the cluster&apos;s queue, and how long its machines and images take to start. Run short jobs in one session, or keep a pool of machines warm.</source>
        <translation>请检查集群队列，以及机器和镜像的启动时间。把短作业放在同一个会话里运行，或保留一个预热的机器池。</translation>
    </message>
    <message>
        <source>NOT IN always broadcasts its subquery, whatever the broadcast threshold is.</source>
        <translation>无论广播阈值是多少，NOT IN 总会广播其子查询。</translation>
    </message>
    <message>
        <source>Check whether the two columns hold nulls. If they do not, NOT EXISTS gives the same rows, and Spark can shuffle it.</source>
        <translation>请检查这两列是否含有 null。如果没有，NOT EXISTS 的结果相同，而且 Spark 可以走 Shuffle。</translation>
    </message>
    <message>
        <source>The join has no equality, so Spark must broadcast one side, whatever the broadcast threshold is.</source>
        <translation>该 Join 没有等值条件，所以无论广播阈值是多少，Spark 都必须广播一侧。</translation>
    </message>
    <message>
        <source>Check whether the condition can get an equality. An OR of equalities can be split into one join for each.</source>
        <translation>请检查能否给条件加上等值判断。用 OR 连接的多个等值条件可以拆成多个 Join。</translation>
    </message>
    <message>
        <source>That time includes the wait for free slots and the work to compute the table.</source>
        <translation>这段时间包括等待空闲槽位，以及计算该表本身。</translation>
    </message>
    <message>
        <source>Check what else runs on the cluster while the broadcast waits.</source>
        <translation>请检查广播等待期间集群上还在运行什么。</translation>
    </message>
    <message>
        <source>Give each executor a disk of {}, run {} as many executors, or shuffle fewer rows and columns.</source>
        <translation>请给每个 Executor 配 {0} 的磁盘，或把 Executor 数量增至 {1}，或减少 Shuffle 的行和列。</translation>
    </message>
    <message>
        <source>More memory will not help, because Spark refuses any broadcast of this size.</source>
        <translation>加内存没有用，因为 Spark 拒绝任何这么大的广播。</translation>
    </message>
    <message>
        <source>Check whether the join needs all the rows and columns of that side.</source>
        <translation>请检查 Join 是否需要该侧所有的行和列。</translation>
    </message>
    <message>
        <source>The hash table of a shuffled hash join cannot spill.</source>
        <translation>Shuffled Hash Join 的哈希表不能溢写。</translation>
    </message>
    <message>
        <source>Check which side the join builds, and whether that side has a hot key.</source>
        <translation>请检查 Join 用哪一侧构建哈希表，以及该侧是否有热点 key。</translation>
    </message>
    <message>
        <source>A sort-merge join keeps all the rows of one key from one side in memory.</source>
        <translation>Sort Merge Join 会把一侧同一个 key 的所有行留在内存里。</translation>
    </message>
    <message>
        <source>Check whether that side needs so many rows with the same key.</source>
        <translation>请检查该侧是否真的需要这么多 key 相同的行。</translation>
    </message>
    <message>
        <source>One group is held in memory whole, so more partitions do not make it smaller.</source>
        <translation>一个分组要整个放在内存里，增加分区并不能让它变小。</translation>
    </message>
    <message>
        <source>Check whether the query needs every value of the largest group, or only a count or a sum.</source>
        <translation>请检查查询是否需要最大分组的每个值，还是只要计数或求和。</translation>
    </message>
    <message>
        <source>Python workers live outside the heap, and one runs for each core.</source>
        <translation>Python worker 位于堆外，每个核运行一个。</translation>
    </message>
    <message>
        <source>Check for a very large group, which Python takes whole however many partitions there are, and for what your code keeps in each worker. Fewer cores in each executor also leave more for each.</source>
        <translation>请检查是否有超大分组（无论多少分区，Python 都要整组读入），以及你的代码在每个 worker 里保留了什么。减少每个 Executor 的核数也能让每个 worker 分到更多内存。</translation>
    </message>
    <message>
        <source>The {} {} the limit on {}: {} of {}.</source>
        <translation>{0} {1}“{2}”的上限：需要 {3}，上限为 {4}。</translation>
    </message>
    <message>
        <source>breaks</source>
        <translation>超出了</translation>
    </message>
    <message>
        <source>is close to</source>
        <translation>接近</translation>
    </message>
    <message>
        <source>The broadcast of {} takes {} on each executor, and {} on all of them together.</source>
        <translation>{0} 的广播在每个 Executor 上占 {1}，合计 {2}。</translation>
    </message>
    <message>
        <source>Spark planned with an estimate of {}.</source>
        <translation>Spark 制定计划时的估计值是 {0}。</translation>
    </message>
    <message>
        <source>The model is checked against Spark {} and {} only. Spark {} may plan or fail differently.</source>
        <translation>模型只对照 Spark {0} 和 {1} 验证过。Spark {2} 的计划或失败方式可能不同。</translation>
    </message>
    <message>
        <source>The shuffle before it has few partitions, or AQE merged them.</source>
        <translation>它之前的 Shuffle 分区很少，或者被 AQE 合并了。</translation>
    </message>
    <message>
        <source>Check how many partitions that shuffle has, and how many different keys.</source>
        <translation>请检查该 Shuffle 有多少分区，以及有多少个不同的 key。</translation>
    </message>
    <message>
        <source>Its input is read in few splits.</source>
        <translation>它的输入分片很少。</translation>
    </message>
    <message>
        <source>Check how many files and row groups the table has.</source>
        <translation>请检查表有多少文件和 row group。</translation>
    </message>
    <message>
        <source>Its files are compressed in a form that Spark cannot split, such as gzip, so one task reads each file.</source>
        <translation>它的文件使用了 Spark 无法切分的压缩格式（如 gzip），所以每个文件只由一个 Task 读取。</translation>
    </message>
    <message>
        <source>Check whether the data can be stored in more files, or as Parquet.</source>
        <translation>请检查数据能否存成更多文件，或改存 Parquet。</translation>
    </message>
    <message>
        <source>One task reads each bucket of the table.</source>
        <translation>表的每个桶只由一个 Task 读取。</translation>
    </message>
    <message>
        <source>Check whether the table can be written in more buckets.</source>
        <translation>请检查写表时能否使用更多的桶。</translation>
    </message>
    <message>
        <source>A JDBC table is read by as many tasks as its numPartitions option says.</source>
        <translation>读取 JDBC 表的 Task 数由 numPartitions 选项决定。</translation>
    </message>
    <message>
        <source>Check whether the read can set partitionColumn, lowerBound, upperBound and numPartitions.</source>
        <translation>请检查读取时能否设置 partitionColumn、lowerBound、upperBound 和 numPartitions。</translation>
    </message>
    <message>
        <source>The job&apos;s own repartition() asks for this number, so no setting changes it.</source>
        <translation>这个数量是作业自己的 repartition() 指定的，任何配置都改变不了。</translation>
    </message>
    <message>
        <source>Check whether the job needs so few partitions, for example to write one file.</source>
        <translation>请检查作业是否真的需要这么少的分区，例如为了只写一个文件。</translation>
    </message>
    <message>
        <source>The job&apos;s own coalesce() asks for this number, and it also limits all the work before it in the stage.</source>
        <translation>这个数量是作业自己的 coalesce() 指定的，它还限制了同一 Stage 中它之前所有工作的并行度。</translation>
    </message>
    <message>
        <source>Check whether the job needs so few partitions. A repartition() would limit only the work after it.</source>
        <translation>请检查作业是否真的需要这么少的分区。repartition() 只会限制它之后的工作。</translation>
    </message>
    <message>
        <source>LIMIT takes rows from every task and sends them all to one task, and no setting changes that.</source>
        <translation>LIMIT 从每个 Task 取行并全部发给一个 Task，任何配置都改变不了。</translation>
    </message>
    <message>
        <source>Check whether a filter or a sample can take the place of the LIMIT.</source>
        <translation>请检查能否用过滤或采样代替 LIMIT。</translation>
    </message>
    <message>
        <source>A window with no PARTITION BY sends all rows to one task, and no setting changes that.</source>
        <translation>没有 PARTITION BY 的窗口会把所有行发给一个 Task，任何配置都改变不了。</translation>
    </message>
    <message>
        <source>Check whether the window can have a PARTITION BY, or whether an aggregate can take its place.</source>
        <translation>请检查窗口能否加上 PARTITION BY，或能否用聚合代替。</translation>
    </message>
    <message>
        <source>An aggregate with no GROUP BY ends in one task, and no setting changes that.</source>
        <translation>没有 GROUP BY 的聚合最终落在一个 Task 上，任何配置都改变不了。</translation>
    </message>
    <message>
        <source>Check whether the aggregate must keep every value, as collect_list and percentile do.</source>
        <translation>请检查该聚合是否必须像 collect_list 和 percentile 那样保留每个值。</translation>
    </message>
    <message>
        <source>Generate</source>
        <translation>Generate</translation>
    </message>
    <message>
        <source>One task of stage {} takes {}, against a median of {}.</source>
        <translation>Stage {0} 有一个 Task 耗时 {1}，而中位数只有 {2}。</translation>
    </message>
    <message>
        <source>Its partition holds {}, but the map tasks tell AQE that it holds {}.</source>
        <translation>它的分区实际有 {0}，但 map Task 向 AQE 报告的是 {1}。</translation>
    </message>
    <message>
        <source>It reads the {} rows with {}.</source>
        <translation>它要读取 {1} 的 {0} 行。</translation>
    </message>
    <message>
        <source>It reads {} rows ({}), and the median task reads {} ({}).</source>
        <translation>它读取 {0} 行（{1}），而中位数 Task 只读取 {2}（{3}）。</translation>
    </message>
    <message>
        <source>Count the rows by this stage&apos;s shuffle key, to find the hot key.</source>
        <translation>请按该 Stage 的 Shuffle key 统计行数，找出热点 key。</translation>
    </message>
    <message>
        <source>Check whether the query needs all the rows of that key, or can treat them apart.</source>
        <translation>请检查查询是否需要该 key 的所有行，或能否单独处理它们。</translation>
    </message>
    <message>
        <source>Check the sizes of the files and row groups that this stage reads, and how its filter falls on them.</source>
        <translation>请检查该 Stage 所读文件和 row group 的大小，以及过滤条件在它们之间的分布。</translation>
    </message>
    <message>
        <source>The key repeats on both sides. Check whether one side should have one row for each key.</source>
        <translation>该 key 在两侧都有重复。请检查某一侧是否本应每个 key 只有一行。</translation>
    </message>
    <message>
        <source>Check whether the rows can be filtered or aggregated before the explode.</source>
        <translation>请检查能否在 explode 之前先过滤或聚合。</translation>
    </message>
    <message>
        <source>The {} rows with {} join to {} rows, and AQE looks only at the input.</source>
        <translation>{1} 的 {0} 行在 Join 后变成 {2} 行，而 AQE 只看输入。</translation>
    </message>
    <message>
        <source>In that task, {} makes {} rows from {}.</source>
        <translation>在该 Task 中，{0} 把 {2} 行膨胀为 {1} 行。</translation>
    </message>
    <message>
        <source>In stage {}, {} makes {} rows from {}.</source>
        <translation>在 Stage {0} 中，{1} 把 {3} 行膨胀为 {2} 行。</translation>
    </message>
    <message>
        <source>Check whether the join lacks a condition.</source>
        <translation>请检查 Join 是否漏写了条件。</translation>
    </message>
    <message>
        <source>{} has no equality, so Spark tests every pair of rows: {} pairs for {} rows of output.</source>
        <translation>{0} 没有等值条件，Spark 只能逐对比较：比较 {1} 对，输出 {2} 行。</translation>
    </message>
    <message>
        <source>For the same input, the tasks of stage {} take {} on host {} and {} on the other hosts.</source>
        <translation>输入相同的情况下，Stage {0} 的 Task 在主机 {2} 上耗时 {1}，在其他主机上耗时 {3}。</translation>
    </message>
    <message>
        <source>Check that host&apos;s disks and load.</source>
        <translation>请检查该主机的磁盘和负载。</translation>
    </message>
    <message>
        <source>It spends {} on host {} loading its code, before it reads a row.</source>
        <translation>它在主机 {1} 上花了 {0} 加载代码，之后才开始读数据。</translation>
    </message>
    <message>
        <source>A new executor first fetches the job&apos;s jars and classes. Check their size and that host&apos;s link to the driver, or keep executors for longer.</source>
        <translation>新的 Executor 要先拉取作业的 jar 包和类。请检查它们的大小以及该主机到 Driver 的网络，或者让 Executor 保留得更久。</translation>
    </message>
    <message>
        <source>It is task {} on host {}, and it has no more input than the others.</source>
        <translation>它是主机 {1} 上的 Task {0}，输入并不比其他 Task 多。</translation>
    </message>
    <message>
        <source>Check that task for rows that are costly to process, and its host for other load.</source>
        <translation>请检查该 Task 是否遇到处理代价很高的行，以及所在主机是否有其他负载。</translation>
    </message>
    <message>
        <source>Stage {} writes {} to disk, because its cache or its tasks do not fit in memory.</source>
        <translation>Stage {0} 向磁盘写了 {1}，因为内存放不下它的缓存或 Task。</translation>
    </message>
    <message>
        <source>Stage {} spills {} to disk, because its largest tasks do not fit in their share of memory.</source>
        <translation>Stage {0} 向磁盘溢写了 {1}，因为最大的 Task 超出了各自分到的内存。</translation>
    </message>
    <message>
        <source>Check whether the stage needs all of its rows and columns.</source>
        <translation>请检查该 Stage 是否需要所有的行和列。</translation>
    </message>
    <message>
        <source>In stage {}, garbage collection takes {} of the tasks&apos; time.</source>
        <translation>在 Stage {0} 中，GC 占 Task 时间的 {1}。</translation>
    </message>
    <message>
        <source>Check what fills the executors&apos; heap: cached tables, broadcasts, or many cores for little memory.</source>
        <translation>请检查是什么占满了 Executor 的堆：缓存的表、广播，还是核多内存少。</translation>
    </message>
    <message>
        <source>Stage {} has only {} for {}.</source>
        <translation>Stage {0} 只有 {1}，却有 {2} 可用。</translation>
    </message>
    <message>
        <source>Stage {} has {} of about {} each, so much of its time goes to starting and ending them.</source>
        <translation>Stage {0} 有 {1}，每个约 {2}，大量时间花在 Task 的启动和收尾上。</translation>
    </message>
    <message>
        <source>The job&apos;s own repartition() asks for this number. Check that call.</source>
        <translation>这个数量是作业自己的 repartition() 指定的。请检查该调用。</translation>
    </message>
    <message>
        <source>Check whether the table has many small files.</source>
        <translation>请检查表是否有大量小文件。</translation>
    </message>
    <message>
        <source>Stage {} starts with {} of its {}. The last executor arrives {} later.</source>
        <translation>Stage {0} 启动时，{2} 中只有 {1} 个就绪。最后一个 Executor 在 {3} 后才到位。</translation>
    </message>
    <message>
        <source>Check the cluster&apos;s queue, and how many executors dynamic allocation starts with.</source>
        <translation>请检查集群队列，以及动态资源分配的初始 Executor 数。</translation>
    </message>
    <message>
        <source>Stage {} ran in {}. {} failed or had to run again.</source>
        <translation>Stage {0} 经历了 {1}。{2} 失败或被迫重跑。</translation>
    </message>
    <message>
        <source>{} attempt(s)</source>
        <translation>{0} 次尝试</translation>
    </message>
    <message>
        <source>The first error was: {}</source>
        <translation>第一个错误是：{0}</translation>
    </message>
    <message>
        <source>Check the executors&apos; own logs for the reason.</source>
        <translation>请查看 Executor 自己的日志查找原因。</translation>
    </message>
    <message>
        <source>Where the log stops, stage {} is still running {}. Task {} has run for {}.</source>
        <translation>日志中断时，Stage {0} 仍有 {1} 在运行。Task {2} 已运行 {3}。</translation>
    </message>
    <message>
        <source>If few tasks are left, count the rows by this stage&apos;s key. A hot key is the usual cause.</source>
        <translation>如果只剩少数 Task，请按该 Stage 的 key 统计行数。常见原因是热点 key。</translation>
    </message>
    <message>
        <source>Coalesce</source>
        <translation>Coalesce</translation>
    </message>
    <message>
        <source>Exchange</source>
        <translation>Exchange</translation>
    </message>
    <message>
        <source>maxRecordsPerFile starts a new file after every {}.</source>
        <translation>maxRecordsPerFile 使得每写 {0} 就新开一个文件。</translation>
    </message>
    <message>
        <source>Each of its {} opens a file for every bucket that it holds rows of.</source>
        <translation>它的 {0} 各自为持有数据的每个桶打开一个文件。</translation>
    </message>
    <message>
        <source>Each of its {} writes its own.</source>
        <translation>它的 {0} 各写各的文件。</translation>
    </message>
    <message>
        <source>Each of its {} opens a file for every {} that it holds.</source>
        <translation>它的 {0} 各自为持有的每个 {1} 打开一个文件。</translation>
    </message>
    <message>
        <source>{} and {}</source>
        <translation>{0} 和 {1}</translation>
    </message>
    <message>
        <source>Check whether fewer tasks can write. Every later read of the table pays for each file too.</source>
        <translation>请检查能否用更少的 Task 写出。以后每次读这张表，也都要为每个文件付出代价。</translation>
    </message>
    <message>
        <source>Repartition by the partition or bucket columns before the write. Every later read of the table pays for each file too.</source>
        <translation>写出前请按分区列或分桶列重分区。以后每次读这张表，也都要为每个文件付出代价。</translation>
    </message>
    <message>
        <source>{} has {} values, and each gets a folder.</source>
        <translation>{0} 有 {1} 个取值，每个取值一个目录。</translation>
    </message>
    <message>
        <source>Partition the table by something coarser, such as a month, or not at all.</source>
        <translation>请按更粗的粒度（如按月）分区，或者不分区。</translation>
    </message>
    <message>
        <source>The write to {} makes {} of about {} each. {}</source>
        <translation>写 {0} 会产生 {1}，每个约 {2}。{3}</translation>
    </message>
    <message>
        <source>The {} reads {} of {} to match about {}, which lie in at most {} of them.</source>
        <translation>{0} 读取了 {2} 的 {1}，只为匹配约 {3}，而这些行最多分布在其中 {4} 个里。</translation>
    </message>
    <message>
        <source>{} partition(s)</source>
        <translation>{0} 个分区</translation>
    </message>
    <message>
        <source>&lt;partition column&gt;</source>
        <translation>&lt;partition column&gt;</translation>
    </message>
    <message>
        <source>Add a partition predicate with constants to its condition, such as `{} IN (...)`, so that the other partitions are pruned. It must cover every row that can match, or that row is taken to be missing.</source>
        <translation>请在条件中加入带常量的分区谓词，如 `{0} IN (...)`，以裁剪其他分区。它必须覆盖所有可能匹配的行，否则漏掉的行会被当作不存在。</translation>
    </message>
    <message>
        <source>{} cannot be computed from partial results</source>
        <translation>{0} 无法由局部结果算出</translation>
    </message>
    <message>
        <source>the second phase would still hold the whole list of each key in one row</source>
        <translation>第二阶段仍要把每个 key 的整个列表放在一行里</translation>
    </message>
    <message>
        <source>no other column has enough values to compute a salt from</source>
        <translation>没有其他列有足够多的取值可用来计算盐值</translation>
    </message>
    <message>
        <source>aggregate by {} in two phases, with {} salts</source>
        <translation>按 {0} 做两阶段聚合，使用 {1} 个盐值</translation>
    </message>
    <message>
        <source>{} might fail or differ on the rows that the join drops</source>
        <translation>{0} 在 Join 会丢弃的行上可能报错或得到不同结果</translation>
    </message>
    <message>
        <source>the aggregates read both sides of the join, or a side that it pads with nulls</source>
        <translation>聚合同时读取 Join 的两侧，或读取会被补 null 的一侧</translation>
    </message>
    <message>
        <source>aggregate {} before joining it</source>
        <translation>先聚合 {0} 再 Join</translation>
    </message>
    <message>
        <source>shuffle once by {} before the DISTINCT aggregate</source>
        <translation>在 DISTINCT 聚合之前按 {0} 做一次 Shuffle</translation>
    </message>
    <message>
        <source>Window</source>
        <translation>Window</translation>
    </message>
    <message>
        <source>an RDD</source>
        <translation>RDD</translation>
    </message>
    <message>
        <source>a JDBC table</source>
        <translation>JDBC 表</translation>
    </message>
    <message>
        <source>a cache</source>
        <translation>缓存</translation>
    </message>
    <message>
        <source>a table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>The joins run in a costly order: large tables are joined before the joins that drop most of their rows.</source>
        <translation>Join 顺序代价很高：大表先做了 Join，而能过滤掉其大部分行的 Join 排在后面。</translation>
    </message>
    <message>
        <source>{} {} makes {} rows.</source>
        <translation>{0} {1} 产生 {2} 行。</translation>
    </message>
    <message>
        <source>A side of a join is only tested for a match, but all its rows are joined, duplicates included.</source>
        <translation>Join 的一侧只用来判断是否存在匹配，但它的所有行（包括重复行）都参与了 Join。</translation>
    </message>
    <message>
        <source>{} is on {}, which Spark cannot use as a key. So it tests every pair of rows.</source>
        <translation>{0} 的条件是 {1}，Spark 无法把它当作 key，只能逐对比较。</translation>
    </message>
    <message>
        <source>an OR of equalities</source>
        <translation>用 OR 连接的等值条件</translation>
    </message>
    <message>
        <source>Most of the rows that are shuffled for a join match nothing there.</source>
        <translation>为 Join 而 Shuffle 的行，大部分都匹配不上。</translation>
    </message>
    <message>
        <source>A cast hides a stored column, so Spark cannot use its buckets or its bounds.</source>
        <translation>类型转换遮住了存储列，Spark 无法利用它的分桶或上下界。</translation>
    </message>
    <message>
        <source>One side of a join is small enough to broadcast, but Spark&apos;s estimate of it is over what spark.sql.autoBroadcastJoinThreshold allows. So the large side is shuffled too.</source>
        <translation>Join 的一侧小到可以广播，但 Spark 对它的估计超过了 spark.sql.autoBroadcastJoinThreshold，所以大表也被 Shuffle 了。</translation>
    </message>
    <message>
        <source>A window shuffles and sorts every row only to compute one value for each partition, and one task reads all the rows of a partition.</source>
        <translation>窗口对所有行做 Shuffle 和排序，只为给每个分区算一个值，而且一个分区的所有行都由一个 Task 读取。</translation>
    </message>
    <message>
        <source>an input would be read twice, and might not give the same rows</source>
        <translation>某个输入会被读取两次，两次的结果可能不同</translation>
    </message>
    <message>
        <source>a part of the condition might fail on rows that do not reach it now</source>
        <translation>条件的一部分在目前不会到达它的行上可能报错</translation>
    </message>
    <message>
        <source>write the OR between {} and {} as a union of {} equi-joins</source>
        <translation>把 {0} 与 {1} 之间的 OR 改写为 {2} 个等值 Join 的 UNION</translation>
    </message>
    <message>
        <source>this join keeps the rows of the arrays, so one would appear once for each element</source>
        <translation>该 Join 会保留数组所在的行，一行会按元素个数重复出现</translation>
    </message>
    <message>
        <source>explode {} and join on its elements</source>
        <translation>对 {0} 做 explode，再按元素 Join</translation>
    </message>
    <message>
        <source>test {} only for a match</source>
        <translation>对 {0} 只判断是否存在匹配</translation>
    </message>
    <message>
        <source>keep one row for each key of {}</source>
        <translation>对 {0} 按 key 去重</translation>
    </message>
    <message>
        <source>group {} instead of joining it to itself</source>
        <translation>对 {0} 分组，而不是自连接</translation>
    </message>
    <message>
        <source>filter {} by a semi join with the keys of {} before its shuffle</source>
        <translation>在 Shuffle 之前，用 {1} 的 key 做 Semi Join 来过滤 {0}</translation>
    </message>
    <message>
        <source>select only {} of {} before the join</source>
        <translation>Join 之前只选取 {1} 的 {0}</translation>
    </message>
    <message>
        <source>apply {} before the join</source>
        <translation>在 Join 之前应用 {0}</translation>
    </message>
    <message>
        <source>the pieces of the larger side would not add up to the same rows</source>
        <translation>较大一侧拆分后，合起来的结果会不同</translation>
    </message>
    <message>
        <source>join {} in {} ranges of {}</source>
        <translation>按 {2} 把 {0} 分成 {1} 段分别 Join</translation>
    </message>
    <message>
        <source>repartition the joined tables by their keys into {} partitions</source>
        <translation>把参与 Join 的表按 key 重分区为 {0} 个分区</translation>
    </message>
    <message>
        <source>drop the repartitions under the joins</source>
        <translation>去掉 Join 之前的重分区</translation>
    </message>
    <message>
        <source>merge the small tables, then broadcast them to {}</source>
        <translation>先合并小表，再广播给 {0}</translation>
    </message>
    <message>
        <source>this join keeps every row of the ranges, so a range would appear once for each of its bins</source>
        <translation>该 Join 会保留区间表的每一行，一个区间会按分箱个数重复出现</translation>
    </message>
    <message>
        <source>the minimum and maximum of {} are not known</source>
        <translation>{0} 的最小值和最大值未知</translation>
    </message>
    <message>
        <source>join on bins of {} that are {} wide</source>
        <translation>对 {0} 按宽度 {1} 分箱后 Join</translation>
    </message>
    <message>
        <source>write NOT IN as NOT EXISTS</source>
        <translation>把 NOT IN 改写为 NOT EXISTS</translation>
    </message>
    <message>
        <source>{} more tables</source>
        <translation>另外 {0} 张表</translation>
    </message>
    <message>
        <source>broadcast the rows of {}</source>
        <translation>广播 {0} 的行</translation>
    </message>
    <message>
        <source>change the order of the joins of {}</source>
        <translation>调整 {0} 的 Join 顺序</translation>
    </message>
    <message>
        <source>join {} before {}</source>
        <translation>先 Join {0}，再 Join {1}</translation>
    </message>
    <message>
        <source>coalesced</source>
        <translation>已合并</translation>
    </message>
    <message>
        <source>{} {} free</source>
        <translation>{0}：剩余 {1}</translation>
    </message>
    <message>
        <source>{} {} over</source>
        <translation>{0}：超出 {1}</translation>
    </message>
    <message>
        <source>{} {} the limit</source>
        <translation>{0}：上限的 {1}</translation>
    </message>
    <message>
        <source>{} sort-merge</source>
        <translation>{0} 个 Sort Merge</translation>
    </message>
    <message>
        <source>{} shuffled hash</source>
        <translation>{0} 个 Shuffled Hash</translation>
    </message>
    <message>
        <source>{} nested-loop</source>
        <translation>{0} 个 Nested Loop</translation>
    </message>
    <message>
        <source>{} Cartesian</source>
        <translation>{0} 个笛卡尔积</translation>
    </message>
    <message>
        <source>{} run-time {}</source>
        <translation>{0} 个运行时的 {1}</translation>
    </message>
    <message>
        <source>{} skew-split {}</source>
        <translation>{0} 个拆分倾斜的 {1}</translation>
    </message>
    <message>
        <source>shuffle partitions</source>
        <translation>Shuffle 分区数</translation>
    </message>
    <message>
        <source>shuffle records</source>
        <translation>Shuffle 记录数</translation>
    </message>
    <message>
        <source>shuffle bytes</source>
        <translation>Shuffle 字节数</translation>
    </message>
    <message>
        <source>broadcast bytes</source>
        <translation>广播字节数</translation>
    </message>
    <message>
        <source>heaviest task records</source>
        <translation>最重 Task 的记录数</translation>
    </message>
    <message>
        <source>join rows</source>
        <translation>Join 输出行数</translation>
    </message>
    <message>
        <source>reading the log</source>
        <translation>正在读取日志</translation>
    </message>
    <message>
        <source>generating {}</source>
        <translation>正在生成 {0}</translation>
    </message>
    <message>
        <source>profiling {}</source>
        <translation>正在分析 {0}</translation>
    </message>
    <message>
        <source>counting the rows of {}</source>
        <translation>正在统计 {0} 的行数</translation>
    </message>
    <message>
        <source>counting the keys of {}</source>
        <translation>正在统计 {0} 的 key</translation>
    </message>
    <message>
        <source>inferring the columns of {}</source>
        <translation>正在推断 {0} 的列</translation>
    </message>
    <message>
        <source>running tasks</source>
        <translation>正在运行 Task</translation>
    </message>
    <message>
        <source>writing the result</source>
        <translation>正在写出结果</translation>
    </message>
    <message>
        <source>One side of a join is small enough to broadcast, but spark.sql.autoBroadcastJoinThreshold turns broadcasts off. So the large side is shuffled too.</source>
        <translation>Join 的一侧小到可以广播，但 spark.sql.autoBroadcastJoinThreshold 关闭了广播，所以大表也被 Shuffle 了。</translation>
    </message>
    <message>
        <source>write the condition {} as {}</source>
        <translation>把条件 {0} 改写为 {1}</translation>
    </message>
    <message>
        <source>an order is of all the joins, and not of one</source>
        <translation>顺序针对的是所有 Join，而不是某一个</translation>
    </message>
    <message>
        <source>no other order of the joins moves clearly fewer rows</source>
        <translation>没有其他 Join 顺序能明显减少传输的行数</translation>
    </message>
    <message>
        <source>a broadcast hint does as much, and keeps the order</source>
        <translation>广播提示效果相同，而且不必改变顺序</translation>
    </message>
    <message>
        <source>no join key is much more frequent than the rest</source>
        <translation>没有哪个 Join key 明显比其他 key 更频繁</translation>
    </message>
    <message>
        <source>the most MiB that a new hint may broadcast</source>
        <translation>新提示最多可广播的 MiB 数</translation>
    </message>
    <message>
        <source>Join in the order that moves the fewest rows</source>
        <translation>按传输行数最少的顺序 Join</translation>
    </message>
    <message>
        <source>no three tables are joined in a free order</source>
        <translation>不存在可以自由调换顺序的三张表</translation>
    </message>
    <message>
        <source>the joins take little of the time</source>
        <translation>Join 占用的时间很少</translation>
    </message>
    <message>
        <source>Keep one row for each key of a side that is only tested for a match</source>
        <translation>对只用来判断是否匹配的一侧按 key 去重</translation>
    </message>
    <message>
        <source>no side that is only tested for a match repeats its keys</source>
        <translation>只用来判断是否匹配的一侧没有重复的 key</translation>
    </message>
    <message>
        <source>removing the duplicates needs its own aggregate</source>
        <translation>去重本身需要一次聚合</translation>
    </message>
    <message>
        <source>Write a join on an OR of equalities as a union of equi-joins</source>
        <translation>把 OR 连接的等值 Join 改写为多个等值 Join 的 UNION</translation>
    </message>
    <message>
        <source>no join is on an OR of equalities</source>
        <translation>没有 Join 使用 OR 连接的等值条件</translation>
    </message>
    <message>
        <source>each branch reads both tables again</source>
        <translation>每个分支都要重新读取两张表</translation>
    </message>
    <message>
        <source>Write a join on array_contains as an explode and an equi-join</source>
        <translation>把基于 array_contains 的 Join 改写为 explode 加等值 Join</translation>
    </message>
    <message>
        <source>no join is on array_contains</source>
        <translation>没有 Join 使用 array_contains</translation>
    </message>
    <message>
        <source>a nested loop over few rows is already cheap</source>
        <translation>行数很少时，嵌套循环本来就很便宜</translation>
    </message>
    <message>
        <source>Drop the rows that match nothing by a broadcast semi join, before their shuffle</source>
        <translation>在 Shuffle 之前，用广播 Semi Join 丢弃匹配不上的行</translation>
    </message>
    <message>
        <source>no large table is shuffled for a join that drops most of it</source>
        <translation>没有大表为一个会丢弃其大部分行的 Join 做 Shuffle</translation>
    </message>
    <message>
        <source>the smaller table is read twice, and its keys pass through the driver</source>
        <translation>较小的表要读两次，它的 key 还要经过 Driver</translation>
    </message>
    <message>
        <source>the most partitions that the window has</source>
        <translation>窗口最多有多少个分区</translation>
    </message>
    <message>
        <source>Write a window over whole partitions as an aggregate and a join</source>
        <translation>把覆盖整个分区的窗口改写为聚合加 Join</translation>
    </message>
    <message>
        <source>the query has no window</source>
        <translation>查询中没有窗口</translation>
    </message>
    <message>
        <source>the input is read twice, so it helps only if the window&apos;s shuffle or its largest partition takes long</source>
        <translation>输入要读两次，所以只有窗口的 Shuffle 或其最大分区很耗时才有用</translation>
    </message>
    <message>
        <source>Compare the stored column itself, and not a cast of it</source>
        <translation>直接比较存储列，而不是它转换类型后的值</translation>
    </message>
    <message>
        <source>no cast hides a column&apos;s buckets or bounds</source>
        <translation>没有类型转换遮住列的分桶或上下界</translation>
    </message>
    <message>
        <source>it helps only if Spark can then skip files or a shuffle</source>
        <translation>只有 Spark 因此能跳过文件或 Shuffle 才有用</translation>
    </message>
    <message>
        <source>the number of salts</source>
        <translation>盐值个数</translation>
    </message>
    <message>
        <source>Salt only the hot keys, and copy their matches once for each salt</source>
        <translation>只给热点 key 加盐，并把匹配的行按盐值个数复制</translation>
    </message>
    <message>
        <source>salting helps only if one slow task delays a shuffled join</source>
        <translation>只有单个慢 Task 拖住 Shuffle Join 时，加盐才有用</translation>
    </message>
    <message>
        <source>Join the hot and sentinel keys by a broadcast, and the other keys separately</source>
        <translation>热点 key 和占位 key 走广播 Join，其他 key 单独 Join</translation>
    </message>
    <message>
        <source>both tables are read twice, so it helps only if the hot keys delay a shuffled join</source>
        <translation>两张表都要读两次，所以只有热点 key 拖住 Shuffle Join 时才有用</translation>
    </message>
    <message>
        <source>Let rows with a null key bypass an outer join</source>
        <translation>让 key 为 null 的行绕过外连接</translation>
    </message>
    <message>
        <source>no outer join keeps many null keys, and Spark drops them itself before an inner join</source>
        <translation>没有外连接保留大量 null key，而内连接之前 Spark 会自行丢弃它们</translation>
    </message>
    <message>
        <source>the table is read twice, so it helps only if the null keys delay a shuffled join</source>
        <translation>表要读两次，所以只有 null key 拖住 Shuffle Join 时才有用</translation>
    </message>
    <message>
        <source>Aggregate by key and salt, then by key</source>
        <translation>先按 key 加盐聚合，再按 key 聚合</translation>
    </message>
    <message>
        <source>nothing is aggregated by a key</source>
        <translation>没有按 key 的聚合</translation>
    </message>
    <message>
        <source>Spark already combines rows on the map side, and the salt weakens that and adds a shuffle</source>
        <translation>Spark 已经在 map 端做了预聚合，加盐会削弱它，还多一次 Shuffle</translation>
    </message>
    <message>
        <source>Aggregate a table by its join key before joining it</source>
        <translation>先按 Join key 聚合，再 Join</translation>
    </message>
    <message>
        <source>no aggregate reads the output of a join</source>
        <translation>没有聚合读取 Join 的输出</translation>
    </message>
    <message>
        <source>the early aggregate needs its own shuffle, so it helps only if it leaves far fewer rows</source>
        <translation>提前聚合自己也要 Shuffle，所以只有行数大幅减少才有用</translation>
    </message>
    <message>
        <source>Repartition by the group key before a DISTINCT aggregate</source>
        <translation>在 DISTINCT 聚合之前按分组 key 重分区</translation>
    </message>
    <message>
        <source>no DISTINCT aggregate is grouped by a column</source>
        <translation>没有按列分组的 DISTINCT 聚合</translation>
    </message>
    <message>
        <source>it saves one of two shuffles, but gives up map-side combining and sends each hot key to one task</source>
        <translation>它省掉两次 Shuffle 中的一次，但放弃了 map 端预聚合，每个热点 key 都落到一个 Task 上</translation>
    </message>
    <message>
        <source>the width of a bin</source>
        <translation>分箱宽度</translation>
    </message>
    <message>
        <source>Turn a range join into an equi-join on bins</source>
        <translation>把范围 Join 改写为基于分箱的等值 Join</translation>
    </message>
    <message>
        <source>no join tests that a value lies between two others</source>
        <translation>没有 Join 判断某个值是否落在区间内</translation>
    </message>
    <message>
        <source>a nested loop over few ranges is already cheap</source>
        <translation>区间很少时，嵌套循环本来就很便宜</translation>
    </message>
    <message>
        <source>Remove the repartitions under a join</source>
        <translation>去掉 Join 之前的重分区</translation>
    </message>
    <message>
        <source>no join reads a repartition</source>
        <translation>没有 Join 读取重分区的结果</translation>
    </message>
    <message>
        <source>the join needs the same shuffle anyway</source>
        <translation>Join 反正也需要同样的 Shuffle</translation>
    </message>
    <message>
        <source>Select only the used columns of the smaller table</source>
        <translation>只选取小表中用到的列</translation>
    </message>
    <message>
        <source>every column of the smaller table is used</source>
        <translation>小表的每一列都用到了</translation>
    </message>
    <message>
        <source>Spark drops unused columns itself, and scales its size estimate to match</source>
        <translation>Spark 会自行裁剪不用的列，并相应缩小估计值</translation>
    </message>
    <message>
        <source>Filter a table before joining it</source>
        <translation>先过滤再 Join</translation>
    </message>
    <message>
        <source>no WHERE condition can move below a join</source>
        <translation>没有 WHERE 条件可以下推到 Join 之下</translation>
    </message>
    <message>
        <source>Spark pushes filters down itself, and a filter does not lower its size estimate</source>
        <translation>Spark 会自行下推谓词，而过滤并不会降低它的大小估计</translation>
    </message>
    <message>
        <source>the number of pieces</source>
        <translation>拆分的份数</translation>
    </message>
    <message>
        <source>Join in pieces, by date or key, and combine the results with UNION ALL</source>
        <translation>按日期或 key 拆分后分别 Join，再用 UNION ALL 合并</translation>
    </message>
    <message>
        <source>no equi-join has a date or a numeric key to split by</source>
        <translation>没有等值 Join 带有可用于拆分的日期或数值 key</translation>
    </message>
    <message>
        <source>each piece reads its tables again, and a filter does not lower Spark&apos;s size estimate</source>
        <translation>每一份都要重新读表，而过滤并不会降低 Spark 的大小估计</translation>
    </message>
    <message>
        <source>the number of partitions</source>
        <translation>分区数</translation>
    </message>
    <message>
        <source>Repartition the inputs of each join by its keys</source>
        <translation>把每个 Join 的输入按 key 重分区</translation>
    </message>
    <message>
        <source>no join is on plain columns</source>
        <translation>没有直接基于列的 Join</translation>
    </message>
    <message>
        <source>the repartition is the join&apos;s own shuffle, and it also stops AQE from coalescing and splitting</source>
        <translation>这次重分区就是 Join 自己的 Shuffle，还会妨碍 AQE 合并和拆分分区</translation>
    </message>
    <message>
        <source>Merge the small tables of a join chain, then broadcast them once</source>
        <translation>先合并 Join 链中的小表，再一次性广播</translation>
    </message>
    <message>
        <source>no two inner or left joins in a row use the same keys</source>
        <translation>没有两个相邻的内连接或左连接使用相同的 key</translation>
    </message>
    <message>
        <source>full joins cannot broadcast and lose their partitioning, so merging adds shuffles</source>
        <translation>全外连接不能广播，还会丢失分区信息，所以合并反而增加 Shuffle</translation>
    </message>
    <message>
        <source>the number of buckets</source>
        <translation>桶数</translation>
    </message>
    <message>
        <source>Store the joined tables in buckets of the key</source>
        <translation>把参与 Join 的表按 key 分桶存储</translation>
    </message>
    <message>
        <source>no join is on stored columns that are not yet bucketed in the same way</source>
        <translation>没有 Join 基于尚未按相同方式分桶的存储列</translation>
    </message>
    <message>
        <source>buckets save only the shuffle: the sorts stay, and a hot key still fills one task</source>
        <translation>分桶只省掉 Shuffle：排序还在，热点 key 仍会压在一个 Task 上</translation>
    </message>
    <message>
        <source>Refresh the tables&apos; statistics</source>
        <translation>刷新表的统计信息</translation>
    </message>
    <message>
        <source>Spark already knows each table&apos;s size on disk</source>
        <translation>Spark 已经知道每张表在磁盘上的大小</translation>
    </message>
    <message>
        <source>without CBO only the size on disk is used, and that size does not reflect compression or filters</source>
        <translation>不开 CBO 时只使用磁盘大小，而它反映不了压缩和过滤</translation>
    </message>
    <message>
        <source>Stop caching the tables</source>
        <translation>不再缓存这些表</translation>
    </message>
    <message>
        <source>no table is cached</source>
        <translation>没有表被缓存</translation>
    </message>
    <message>
        <source>reading from memory is faster as long as the cache leaves enough memory for the tasks</source>
        <translation>只要缓存给 Task 留下足够的内存，从内存读取就更快</translation>
    </message>
    <message>
        <source>Store join keys in the type in which they are compared</source>
        <translation>按比较时使用的类型存储 Join key</translation>
    </message>
    <message>
        <source>no join casts its key</source>
        <translation>没有 Join 对 key 做类型转换</translation>
    </message>
    <message>
        <source>a cast costs little unless it hides the table&apos;s buckets</source>
        <translation>类型转换的开销很小，除非它遮住了表的分桶</translation>
    </message>
    <message>
        <source>Drop the rows whose key is null or a placeholder such as 0</source>
        <translation>丢弃 key 为 null 或 0 之类占位值的行</translation>
    </message>
    <message>
        <source>no join is skewed by nulls or a placeholder value</source>
        <translation>没有 Join 因 null 或占位值而倾斜</translation>
    </message>
    <message>
        <source>those rows do not slow down any task</source>
        <translation>这些行没有拖慢任何 Task</translation>
    </message>
    <message>
        <source>Write NOT IN as NOT EXISTS</source>
        <translation>把 NOT IN 改写为 NOT EXISTS</translation>
    </message>
    <message>
        <source>no NOT IN compares columns that can be null</source>
        <translation>没有 NOT IN 比较可能为 null 的列</translation>
    </message>
    <message>
        <source>the broadcast that NOT IN forces is small</source>
        <translation>NOT IN 强制的广播很小</translation>
    </message>
    <message>
        <source>copying the other side of {} would repeat rows of the result</source>
        <translation>复制 {0} 的另一侧会使结果出现重复行</translation>
    </message>
    <message>
        <source>the null {}</source>
        <translation>为 null 的 {0}</translation>
    </message>
    <message>
        <source>the {} hottest values of {}</source>
        <translation>{1} 中最热的 {0} 个值</translation>
    </message>
    <message>
        <source>{} and null</source>
        <translation>{0} 和 null</translation>
    </message>
    <message>
        <source>{} has no other column with enough values to compute a salt from</source>
        <translation>{0} 没有其他列有足够多的取值可用来计算盐值</translation>
    </message>
    <message>
        <source>salt {} {} ways in {}</source>
        <translation>在 {2} 中给 {0} 加盐，打散成 {1} 份</translation>
    </message>
    <message>
        <source>join {} by a broadcast, and the other keys separately</source>
        <translation>让 {0} 走广播 Join，其他 key 单独 Join</translation>
    </message>
    <message>
        <source>let the {} of {} with a null key bypass the join</source>
        <translation>让 {1} 中 key 为 null 的 {0} 绕过 Join</translation>
    </message>
    <message>
        <source>drop the rows of {} with {}</source>
        <translation>丢弃 {0} 中 {1} 的行</translation>
    </message>
    <message>
        <source>one table of each join is too small to be worth storing in buckets</source>
        <translation>每个 Join 都有一张表太小，不值得分桶存储</translation>
    </message>
    <message>
        <source>store {} in {} buckets by {}</source>
        <translation>把 {0} 按 {2} 分成 {1} 个桶存储</translation>
    </message>
    <message>
        <source>store {}.{} as {}</source>
        <translation>把 {0}.{1} 存为 {2}</translation>
    </message>
    <message>
        <source>refresh the statistics of {}</source>
        <translation>刷新 {0} 的统计信息</translation>
    </message>
    <message>
        <source>stop caching {}</source>
        <translation>不再缓存 {0}</translation>
    </message>
    <message>
        <source>the window&apos;s result depends on the order of its rows</source>
        <translation>窗口的结果依赖行的顺序</translation>
    </message>
    <message>
        <source>the input would be read twice, and might not give the same rows or keys</source>
        <translation>输入会被读取两次，两次的行或 key 可能不同</translation>
    </message>
    <message>
        <source>replace the window over all rows with an aggregate and a join</source>
        <translation>把覆盖所有行的窗口替换为聚合加 Join</translation>
    </message>
    <message>
        <source>replace the window over {} with an aggregate and a join</source>
        <translation>把 {0} 上的窗口替换为聚合加 Join</translation>
    </message>
    <message>
        <source>give it more memory</source>
        <translation>增加内存</translation>
    </message>
    <message>
        <source>let Spark choose shuffled hash joins</source>
        <translation>让 Spark 选择 Shuffled Hash Join</translation>
    </message>
    <message>
        <source>read files in splits of {}</source>
        <translation>按 {0} 的分片读取文件</translation>
    </message>
    <message>
        <source>skip the aggregates&apos; small first hash map</source>
        <translation>跳过聚合的第一级小哈希表</translation>
    </message>
    <message>
        <source>raise the broadcast threshold to {}</source>
        <translation>把广播阈值提高到 {0}</translation>
    </message>
    <message>
        <source>lower the broadcast threshold to {}</source>
        <translation>把广播阈值降低到 {0}</translation>
    </message>
    <message>
        <source>use {} shuffle partitions</source>
        <translation>使用 {0} 个 Shuffle 分区</translation>
    </message>
    <message>
        <source>turn AQE on</source>
        <translation>开启 AQE</translation>
    </message>
    <message>
        <source>let AQE aim at partitions of {}</source>
        <translation>把 AQE 的目标分区大小设为 {0}</translation>
    </message>
    <message>
        <source>let AQE broadcast up to {}</source>
        <translation>让 AQE 最多广播 {0}</translation>
    </message>
    <message>
        <source>let AQE use shuffled hash joins on partitions up to {}</source>
        <translation>让 AQE 对不超过 {0} 的分区使用 Shuffled Hash Join</translation>
    </message>
    <message>
        <source>let AQE split the skewed partitions</source>
        <translation>让 AQE 拆分倾斜分区</translation>
    </message>
    <message>
        <source>{}, even if that adds a shuffle</source>
        <translation>{0}，即使会多一次 Shuffle</translation>
    </message>
    <message>
        <source>let Spark drop unmatched rows with bloom filters before the shuffle</source>
        <translation>让 Spark 在 Shuffle 之前用布隆过滤器丢弃匹配不上的行</translation>
    </message>
    <message>
        <source>allow results of {}</source>
        <translation>把结果大小上限放宽到 {0}</translation>
    </message>
    <message>
        <source>wait up to {} s for a broadcast</source>
        <translation>广播最多等待 {0} s</translation>
    </message>
    <message>
        <source>put {} back to {}</source>
        <translation>把 {0} 恢复为 {1}</translation>
    </message>
    <message>
        <source>stop AQE from broadcasting</source>
        <translation>禁止 AQE 广播</translation>
    </message>
    <message>
        <source>turn automatic broadcasts off</source>
        <translation>关闭自动广播</translation>
    </message>
    <message>
        <source>use sort-merge joins only</source>
        <translation>只使用 Sort Merge Join</translation>
    </message>
    <message>
        <source>in RDD code, a perfectly balanced partitioner would cut the largest partition of {} from {} to {} rows{}</source>
        <translation>在 RDD 代码中，完全均衡的分区器可以把 {0} 的最大分区从 {1} 行降到 {2} 行 {3}</translation>
    </message>
    <message>
        <source>{}, since all rows with {} must still go to one partition</source>
        <translation>{0}，因为 {1} 的所有行仍必须进入同一个分区</translation>
    </message>
    <message>
        <source>Before you run this code, put back what is shown as {}.</source>
        <translation>运行这段代码之前，请还原显示为 {0} 的内容。</translation>
    </message>
    <message>
        <source>nearest limit</source>
        <translation>最接近的上限</translation>
    </message>
    <message>
        <source>plan changes: {}</source>
        <translation>计划变化：{0}</translation>
    </message>
    <message>
        <source>Rows: {}. Columns: {}.</source>
        <translation>行：{0}。列：{1}。</translation>
    </message>
    <message>
        <source>Predicted time</source>
        <translation>预测耗时</translation>
    </message>
    <message>
        <source>Cost</source>
        <translation>成本</translation>
    </message>
    <message>
        <source>Core-hours</source>
        <translation>核时</translation>
    </message>
    <message>
        <source>Where it changes</source>
        <translation>变化点</translation>
    </message>
    <message>
        <source>At {}</source>
        <translation>在 {0} 处</translation>
    </message>
    <message>
        <source>{} exceeds a limit: {}.</source>
        <translation>{0} 超出上限：{1}。</translation>
    </message>
    <message>
        <source>Not modelled</source>
        <translation>未建模</translation>
    </message>
    <message>
        <source>shuffled hash</source>
        <translation>Shuffled Hash</translation>
    </message>
    <message>
        <source>Cartesian</source>
        <translation>笛卡尔积</translation>
    </message>
    <message>
        <source>run-time {}</source>
        <translation>运行时的 {0}</translation>
    </message>
    <message>
        <source>skew-split {}</source>
        <translation>拆分倾斜的 {0}</translation>
    </message>
    <message>
        <source>a part of {} becomes a {} join</source>
        <translation>{0} 的一部分变为 {1} Join</translation>
    </message>
    <message>
        <source>{} becomes a {} join</source>
        <translation>{0} 变为 {1} Join</translation>
    </message>
    <message>
        <source>{}; and {} more</source>
        <translation>{0}；另有 {1} 项</translation>
    </message>
    <message>
        <source>an unknown time</source>
        <translation>未知时长</translation>
    </message>
    <message>
        <source>It {}</source>
        <translation>它 {0}</translation>
    </message>
    <message>
        <source>The input lacks the sizes that are needed to predict a time, or to show that the run succeeds.</source>
        <translation>输入缺少数据量，无法预测耗时，也无法证明运行会成功。</translation>
    </message>
    <message>
        <source>{} ({} to {})</source>
        <translation>{0}（{1} 至 {2}）</translation>
    </message>
    <message>
        <source>The input cannot prove that the run succeeds. If it does, it takes {}.</source>
        <translation>输入无法证明运行会成功。如果成功，耗时 {0}。</translation>
    </message>
    <message>
        <source>The run no longer fails, and takes {}.</source>
        <translation>运行不再失败，耗时 {0}。</translation>
    </message>
    <message>
        <source>{} instead of {}: {}.</source>
        <translation>从 {1} 变为 {0}：{2}。</translation>
    </message>
    <message>
        <source>{} slower</source>
        <translation>慢 {0}</translation>
    </message>
    <message>
        <source>the gain is within the model&apos;s margin of error</source>
        <translation>收益在模型误差范围之内</translation>
    </message>
    <message>
        <source>{} instead of {}: {} as fast ({} to {}).</source>
        <translation>从 {1} 降到 {0}：速度为原来的 {2}（{3} 至 {4}）。</translation>
    </message>
    <message>
        <source>{} The whole run takes {}, and the search examined {} of that time.</source>
        <translation>{0} 整个运行耗时 {1}，搜索覆盖了其中 {2} 的时间。</translation>
    </message>
    <message>
        <source>Nothing is worth changing in the settings or the SQL.</source>
        <translation>配置和 SQL 都没有值得修改的地方。</translation>
    </message>
    <message>
        <source>None of the settings, hints and rewrites that were tried makes the whole run clearly faster.</source>
        <translation>尝试过的配置、提示和改写都不能让整体明显变快。</translation>
    </message>
    <message>
        <source>The input cannot prove that it succeeds.</source>
        <translation>输入无法证明它会成功。</translation>
    </message>
    <message>
        <source>It {}. No setting or rewrite on this hardware is safe to recommend.</source>
        <translation>它 {0}。在这套硬件上，没有可以放心推荐的配置或改写。</translation>
    </message>
    <message>
        <source>No conclusion: the input lacks the sizes that are needed to predict a time. `joinscope explain` names them.</source>
        <translation>没有结论：输入缺少预测耗时所需的数据量。“结论”页列出了缺少的内容。</translation>
    </message>
    <message>
        <source>It takes {}. A change that needs your judgement reduces that to {}.</source>
        <translation>耗时 {0}。一项需要你判断的修改可以把它降到 {1}。</translation>
    </message>
    <message>
        <source>Nothing that was tried is clearly cheaper than {}.</source>
        <translation>尝试过的方案都不比 {0} 明显更省。</translation>
    </message>
    <message>
        <source>It {}. Change 1 may remove that cause, but the input cannot prove it.</source>
        <translation>它 {0}。修改 1 可能消除该原因，但输入无法证明。</translation>
    </message>
    <message>
        <source>It {}. With change 1 it succeeds in {}.</source>
        <translation>它 {0}。采用修改 1 后可以成功，耗时 {1}。</translation>
    </message>
    <message>
        <source>Change 1 reduces the cost from {} to {}. It takes {} instead of {}.</source>
        <translation>修改 1 把成本从 {0} 降到 {1}。耗时为 {2}，原为 {3}。</translation>
    </message>
    <message>
        <source>Change 1 reduces the time from {} to {}.</source>
        <translation>修改 1 把耗时从 {0} 降到 {1}。</translation>
    </message>
    <message>
        <source>Cluster size</source>
        <translation>集群规模</translation>
    </message>
    <message>
        <source>Gain:</source>
        <translation>收益：</translation>
    </message>
    <message>
        <source>Why:</source>
        <translation>原因：</translation>
    </message>
    <message>
        <source>Cost:</source>
        <translation>成本：</translation>
    </message>
    <message>
        <source>Limit:</source>
        <translation>上限：</translation>
    </message>
    <message>
        <source>Conf:</source>
        <translation>配置：</translation>
    </message>
    <message>
        <source>Once:</source>
        <translation>一次性：</translation>
    </message>
    <message>
        <source>Note:</source>
        <translation>说明：</translation>
    </message>
    <message>
        <source>It is long; the full answer shows it.</source>
        <translation>内容较长，见完整结论。</translation>
    </message>
    <message>
        <source>With a one-off change: {}</source>
        <translation>做一次性改动：{0}</translation>
    </message>
    <message>
        <source>If a different result is acceptable: {}</source>
        <translation>如果可以接受不同的结果：{0}</translation>
    </message>
    <message>
        <source>For you to judge: {}</source>
        <translation>请你判断：{0}</translation>
    </message>
    <message>
        <source>Not recommended</source>
        <translation>不推荐</translation>
    </message>
    <message>
        <source>spark.cores.max was ignored: only a spark:// master applies it.</source>
        <translation>已忽略 spark.cores.max：它只对 spark://类型的 master 生效。</translation>
    </message>
    <message>
        <source>spark.executor.instances was ignored: a standalone master uses spark.cores.max.</source>
        <translation>已忽略 spark.executor.instances：standalone master 使用 spark.cores.max。</translation>
    </message>
    <message>
        <source>With no spark.executor.cores, an executor takes all cores of its worker. One core each was assumed; set it to the cores of a worker.</source>
        <translation>未设置 spark.executor.cores 时，Executor 会占用 worker 的所有核。这里假定每个 1 核；请把它设为 worker 的核数。</translation>
    </message>
    <message>
        <source>{}=auto lets Databricks pick the count. That is not modelled, and {} was used.</source>
        <translation>{0}=auto 表示由 Databricks 决定数量。这一点未建模，这里使用了 {1}。</translation>
    </message>
    <message>
        <source>{} was ignored, because {} is not databricks.</source>
        <translation>已忽略 {0}，因为 {1} 不是 databricks。</translation>
    </message>
    <message>
        <source>{} is not modelled and was ignored{}</source>
        <translation>{0} 未建模，已忽略 {1}</translation>
    </message>
    <message>
        <source>{}; did you mean {}?</source>
        <translation>{0}；你是不是想写 {1}？</translation>
    </message>
    <message>
        <source>help: {}</source>
        <translation>提示：{0}</translation>
    </message>
    <message>
        <source>{} ms</source>
        <translation>{} ms</translation>
    </message>
    <message>
        <source>{} min</source>
        <translation>{} min</translation>
    </message>
    <message>
        <source>{} days</source>
        <translation>{0} 天</translation>
    </message>
    <message>
        <source>Stage {} has the same columns, filters and keys, so its output is read again.</source>
        <translation>Stage {0} 的列、过滤条件和 key 都相同，所以直接复用它的输出。</translation>
    </message>
    <message>
        <source>A partition is read only if its value of {} occurs on the other side of the join.</source>
        <translation>只有 {0} 的值出现在 Join 另一侧的分区才会被读取。</translation>
    </message>
    <message>
        <source>No partition is skipped by {}, since the join does not broadcast its filtered side.</source>
        <translation>没有按 {0} 跳过分区，因为该 Join 不广播带过滤条件的一侧。</translation>
    </message>
    <message>
        <source>the same tasks also read a table directly</source>
        <translation>同一批 Task 还要直接读表</translation>
    </message>
    <message>
        <source>the query asks for an exact number of them</source>
        <translation>查询指定了确切的分区数</translation>
    </message>
    <message>
        <source>the shuffles that the same tasks read differ in their numbers of partitions</source>
        <translation>同一批 Task 读取的多个 Shuffle 分区数不同</translation>
    </message>
    <message>
        <source>Partitions are not merged, since {}.</source>
        <translation>分区没有合并，因为 {0}。</translation>
    </message>
    <message>
        <source>{} with {} in total {}. The target size is {}.</source>
        <translation>{0}（共 {1}）{2}。目标大小为 {3}。</translation>
    </message>
    <message>
        <source>become {}</source>
        <translation>合并为 {0}</translation>
    </message>
    <message>
        <source>are not merged</source>
        <translation>没有合并</translation>
    </message>
    <message>
        <source>the {} above</source>
        <translation>上层的 {0}</translation>
    </message>
    <message>
        <source>the query&apos;s own repartition</source>
        <translation>查询自己的重分区</translation>
    </message>
    <message>
        <source>The join is removed, because its result is already known: a finished stage has no rows, or has a null key for NOT IN.</source>
        <translation>该 Join 被移除，因为结果已经确定：某个已完成的 Stage 没有数据，或者 NOT IN 遇到了 null key。</translation>
    </message>
    <message>
        <source>The plan is kept, since this change would need more shuffles.</source>
        <translation>计划保持不变，因为这一改动需要更多 Shuffle。</translation>
    </message>
    <message>
        <source>Partitions over {} are split, so there are {} partitions instead of {}.</source>
        <translation>超过 {0} 的分区被拆分，所以共有 {1} 个分区，而不是 {2} 个。</translation>
    </message>
    <message>
        <source>Nothing needs the shuffle&apos;s partitioning any more, so it is read locally: {} for the output of {}.</source>
        <translation>不再有算子需要该 Shuffle 的分区方式，所以改为本地读取：用 {0} 读取 {1} 的输出。</translation>
    </message>
    <message>
        <source>{} map(s)</source>
        <translation>{0} 个 map</translation>
    </message>
    <message>
        <source>shuffle of {}</source>
        <translation>{0} 的 Shuffle</translation>
    </message>
    <message>
        <source>The shuffle read is not changed, since {} relies on its partitioning.</source>
        <translation>Shuffle 读取保持不变，因为 {0} 依赖它的分区方式。</translation>
    </message>
    <message>
        <source>the join must find at most one match for each row</source>
        <translation>该 Join 对每行最多只能找到一个匹配</translation>
    </message>
    <message>
        <source>both sides must come straight from a shuffle, and the {} side comes from {}</source>
        <translation>两侧都必须直接来自 Shuffle，而 {0} 侧来自 {1}</translation>
    </message>
    <message>
        <source>the {} side&apos;s shuffle has no output</source>
        <translation>{0} 侧的 Shuffle 没有输出</translation>
    </message>
    <message>
        <source>the {} side&apos;s shuffle is a repartition that the query asks for</source>
        <translation>{0} 侧的 Shuffle 是查询指定的重分区</translation>
    </message>
    <message>
        <source>that is not over the {} of {}</source>
        <translation>它没有超过 {0}（{1}）</translation>
    </message>
    <message>
        <source>that is not over {} times the median</source>
        <translation>它没有超过中位数的 {0} 倍</translation>
    </message>
    <message>
        <source>{}; with over {} partitions, each map task reports only the average size of its blocks under {}, which hides skew</source>
        <translation>{0}；分区数超过 {1} 时，map Task 对小于 {2} 的块只报告平均大小，从而掩盖了倾斜</translation>
    </message>
    <message>
        <source>{} is off</source>
        <translation>{0} 已关闭</translation>
    </message>
    <message>
        <source>a {} join cannot split its {} side</source>
        <translation>{0} Join 不能拆分 {1} 侧</translation>
    </message>
    <message>
        <source>AQE splits only between map outputs and cannot make pieces of about {}: the partition comes from {}, or mostly from one</source>
        <translation>AQE 只能在 map 输出之间拆分，无法切出约 {0} 的小块：该分区来自 {1}，或主要来自其中一个</translation>
    </message>
    <message>
        <source>the plan that splits it would need more shuffles</source>
        <translation>拆分后的计划需要更多 Shuffle</translation>
    </message>
    <message>
        <source>{} relies on the join&apos;s partitioning, and {} is off</source>
        <translation>{0} 依赖该 Join 的分区方式，而 {1} 已关闭</translation>
    </message>
    <message>
        <source>The {} side&apos;s largest partition reports {} and the median is {}</source>
        <translation>{0} 侧最大的分区报告为 {1}，中位数为 {2}</translation>
    </message>
    <message>
        <source>The join has no shuffle of its own</source>
        <translation>该 Join 没有自己的 Shuffle</translation>
    </message>
    <message>
        <source>AQE splits {} over {} into {} of about {}</source>
        <translation>AQE 把超过 {1} 的 {0} 拆成 {2}，每块约 {3}</translation>
    </message>
    <message>
        <source>{} piece(s)</source>
        <translation>{0} 块</translation>
    </message>
    <message>
        <source>nothing is split, since {}</source>
        <translation>没有拆分，因为 {0}</translation>
    </message>
    <message>
        <source>The {} side is filtered by {} before the join, since no other row can match.</source>
        <translation>{0} 侧在 Join 之前按 {1} 过滤，因为其他行不可能匹配。</translation>
    </message>
    <message>
        <source>The {} side is not filtered by {}, since a {} join keeps its unmatched rows.</source>
        <translation>{0} 侧没有按 {1} 过滤，因为 {2} Join 会保留它未匹配的行。</translation>
    </message>
    <message>
        <source>Each row is repeated for each of {} sets of DISTINCT arguments before it is shuffled.</source>
        <translation>Shuffle 之前，每行会按 {0} 组 DISTINCT 参数各复制一份。</translation>
    </message>
    <message>
        <source>Spark ignores it without its package, such as {}</source>
        <translation>不带包名时 Spark 会忽略它，应写成 {0} 这样</translation>
    </message>
    <message>
        <source>Spark needs that rule and runs it anyway</source>
        <translation>Spark 必须使用该规则，仍会运行它</translation>
    </message>
    <message>
        <source>Turning that rule off is not modelled, so Spark&apos;s plan may differ from this one</source>
        <translation>关闭该规则未建模，Spark 的计划可能与此不同</translation>
    </message>
    <message>
        <source>{} lists {}. {}.</source>
        <translation>{0} 列出了 {1}。{2}。</translation>
    </message>
    <message>
        <source>The joins keep their order, since {}.</source>
        <translation>Join 顺序保持不变，因为 {0}。</translation>
    </message>
    <message>
        <source>they have over {} inputs</source>
        <translation>输入超过 {0} 个</translation>
    </message>
    <message>
        <source>{} has no analyzed row count</source>
        <translation>{0} 没有经 ANALYZE 得到的行数</translation>
    </message>
    <message>
        <source>no other order has a condition for each join</source>
        <translation>没有其他顺序能让每个 Join 都有条件</translation>
    </message>
    <message>
        <source>The join order with the fewest estimated rows and bytes is {}.</source>
        <translation>估计行数和字节数最少的 Join 顺序是 {0}。</translation>
    </message>
    <message>
        <source>The {} join runs as {}, since the filter {} drops the rows that it would pad with nulls.</source>
        <translation>{0} Join 按 {1} 执行，因为过滤条件 {2} 会丢弃补 null 的行。</translation>
    </message>
    <message>
        <source>The join is removed: no column of its {} side is used, and {}.</source>
        <translation>该 Join 被移除：{0} 侧的列都没有用到，而且 {1}。</translation>
    </message>
    <message>
        <source>the aggregate above ignores repeated rows</source>
        <translation>上层的聚合不受重复行影响</translation>
    </message>
    <message>
        <source>that side is unique on the keys</source>
        <translation>该侧的 key 是唯一的</translation>
    </message>
    <message>
        <source>The inputs are joined in the order {}, so that each has a condition where it can.</source>
        <translation>输入按 {0} 的顺序 Join，使每一步尽量都有条件。</translation>
    </message>
    <message>
        <source>{} subqueries read the same rows, so they run as one.</source>
        <translation>{0} 个子查询读取相同的行，所以合并执行。</translation>
    </message>
    <message>
        <source>The REBALANCE hint is ignored, since spark.sql.adaptive.enabled is off.</source>
        <translation>REBALANCE 提示被忽略，因为 spark.sql.adaptive.enabled 已关闭。</translation>
    </message>
    <message>
        <source>changed the output columns</source>
        <translation>changed the output columns</translation>
    </message>
    <message>
        <source>left a column that no input gives</source>
        <translation>left a column that no input gives</translation>
    </message>
    <message>
        <source>the logical plan</source>
        <translation>逻辑计划</translation>
    </message>
    <message>
        <source>These rules changed the plan, in the order of their first change: {}.</source>
        <translation>以下规则修改了计划（按首次修改的顺序）：{0}。</translation>
    </message>
    <message>
        <source>begins a batch that never ends</source>
        <translation>begins a batch that never ends</translation>
    </message>
    <message>
        <source>changed its own result</source>
        <translation>changed its own result</translation>
    </message>
    <message>
        <source>No partition of {} is skipped by {}: the other side has no selective filter.</source>
        <translation>没有按 {1} 跳过 {0} 的任何分区：另一侧没有高选择性的过滤条件。</translation>
    </message>
    <message>
        <source>{} bloom filter of {} removes rows of {} before its shuffle: Spark&apos;s estimate of the filtered side, {}, is {} {}.</source>
        <translation>{0} {1} 的布隆过滤器在 Shuffle 之前过滤 {2}：Spark 对带过滤条件一侧的估计为 {3}，{4} {5}。</translation>
    </message>
    <message>
        <source>No</source>
        <translation>否</translation>
    </message>
    <message>
        <source>{} runs as a {} join{}.</source>
        <translation>{0} 按 {1} Join 执行 {2}。</translation>
    </message>
    <message>
        <source>{} in which a null on either side counts as a match</source>
        <translation>{0}，其中任意一侧的 null 都算作匹配</translation>
    </message>
    <message>
        <source>{}. Spark makes this join too late to infer filters from its keys</source>
        <translation>{0}。Spark 生成这个 Join 的时机太晚，无法从它的 key 推导过滤条件</translation>
    </message>
    <message>
        <source>The subquery&apos;s conditions can never hold, so Spark 3 gives null for it. SQL and Spark 4 give {}.</source>
        <translation>子查询的条件永远不成立，所以 Spark 3 返回 null，而 SQL 标准和 Spark 4 返回 {0}。</translation>
    </message>
    <message>
        <source>The correlated subquery is joined to the outer rows, and the query fails if a row has two matches.</source>
        <translation>关联子查询与外层的行做 Join；如果某行有两个匹配，查询就会失败。</translation>
    </message>
    <message>
        <source>The correlated subquery is computed once for each key and joined to the outer rows.</source>
        <translation>关联子查询按每个 key 计算一次，再与外层的行做 Join。</translation>
    </message>
    <message>
        <source>Before the shuffle, each task keeps only the rows whose {} is at most {}.</source>
        <translation>Shuffle 之前，每个 Task 只保留 {0} 不超过 {1} 的行。</translation>
    </message>
    <message>
        <source>check the table&apos;s size, and the unit of spark.sql.files.maxPartitionBytes</source>
        <translation>请检查表的大小，以及 spark.sql.files.maxPartitionBytes 的单位</translation>
    </message>
    <message>
        <source>the {} side ({})</source>
        <translation>{0} 侧（{1}）</translation>
    </message>
    <message>
        <source>an estimate of petabytes or more</source>
        <translation>PB 级以上的估计值</translation>
    </message>
    <message>
        <source>a measured</source>
        <translation>实测</translation>
    </message>
    <message>
        <source>an estimated</source>
        <translation>估计</translation>
    </message>
    <message>
        <source>a {} join cannot broadcast its {} side</source>
        <translation>{0} Join 不能广播 {1} 侧</translation>
    </message>
    <message>
        <source>automatic broadcasts are off</source>
        <translation>自动广播已关闭</translation>
    </message>
    <message>
        <source>{} is small, but under {} of the partitions have rows, so the shuffled join is kept</source>
        <translation>{0} 很小，但有数据的分区不足 {1}，所以保留 Shuffle Join</translation>
    </message>
    <message>
        <source>{}, at {}, is over the {} broadcast threshold</source>
        <translation>{0} 为 {1}，超过了 {2} 的广播阈值</translation>
    </message>
    <message>
        <source>the condition has no equality between the sides, and {}</source>
        <translation>条件中两侧之间没有等值判断，而且 {0}</translation>
    </message>
    <message>
        <source>the broadcast of {} has already started</source>
        <translation>{0} 的广播已经开始</translation>
    </message>
    <message>
        <source>a hint asks for it</source>
        <translation>提示要求这样做</translation>
    </message>
    <message>
        <source>a hint makes {} the build side, whatever its size ({})</source>
        <translation>提示把 {0} 指定为构建侧，不论其大小（{1}）</translation>
    </message>
    <message>
        <source>NOT IN broadcasts {} whatever its size ({})</source>
        <translation>NOT IN 总会广播 {0}，不论其大小（{1}）</translation>
    </message>
    <message>
        <source>{}, at {}, is within the {} broadcast threshold</source>
        <translation>{0} 为 {1}，未超过 {2} 的广播阈值</translation>
    </message>
    <message>
        <source>no partition of {} is over the {} limit for one task&apos;s hash table</source>
        <translation>{0} 没有分区超过单个 Task 哈希表 {1} 的上限</translation>
    </message>
    <message>
        <source>{}, at {}, is under {} (threshold x partitions) and at most 1/{} of the other side&apos;s {}</source>
        <translation>{0} 为 {1}，小于 {2}（阈值 × 分区数），且不超过另一侧（{4}）的 1/{3}</translation>
    </message>
    <message>
        <source>{}; a subquery that may give several rows cannot use a sort-merge join</source>
        <translation>{0}；可能返回多行的子查询不能使用 Sort Merge Join</translation>
    </message>
    <message>
        <source>{}; Spark has no other strategy for it, and broadcasts {} anyway</source>
        <translation>{0}；Spark 没有其他策略可用，仍然广播 {1}</translation>
    </message>
    <message>
        <source>{}; no possible build side is under {} and at most 1/{} of the other</source>
        <translation>{0}；没有哪个可用的构建侧既小于 {1}，又不超过另一侧的 1/{2}</translation>
    </message>
    <message>
        <source>the join has no equality keys</source>
        <translation>该 Join 没有等值 key</translation>
    </message>
    <message>
        <source>a {} join does not allow it</source>
        <translation>{0} Join 不允许这样做</translation>
    </message>
    <message>
        <source>another hint or rule comes first</source>
        <translation>其他提示或规则优先</translation>
    </message>
    <message>
        <source>{}; the {} hint on {} is ignored, since {}</source>
        <translation>{0}；{2} 上的 {1} 提示被忽略，因为 {3}</translation>
    </message>
    <message>
        <source>check the table&apos;s size, and its property read.split.target-size</source>
        <translation>请检查表的大小，以及表属性 read.split.target-size</translation>
    </message>
    <message>
        <source>is in a single partition</source>
        <translation>位于单个分区</translation>
    </message>
    <message>
        <source>split into ranges</source>
        <translation>按范围切分</translation>
    </message>
    <message>
        <source>is {} on {} in {}</source>
        <translation>已按 {1} {0}，共 {2}</translation>
    </message>
    <message>
        <source>{} bucket(s)</source>
        <translation>{0} 个桶</translation>
    </message>
    <message>
        <source>has no known partitioning</source>
        <translation>分区方式未知</translation>
    </message>
    <message>
        <source>is bucketed on {}, but {}</source>
        <translation>已按 {0} 分桶，但 {1}</translation>
    </message>
    <message>
        <source>not all of those columns reach this operator unchanged</source>
        <translation>这些列并非都原样到达该算子</translation>
    </message>
    <message>
        <source>bucketing is off</source>
        <translation>分桶已关闭</translation>
    </message>
    <message>
        <source>its input</source>
        <translation>它的输入</translation>
    </message>
    <message>
        <source>all rows in one partition</source>
        <translation>所有行位于同一分区</translation>
    </message>
    <message>
        <source>ranges of {}</source>
        <translation>{0} 的范围</translation>
    </message>
    <message>
        <source>a copy of its build side on every executor</source>
        <translation>每个 Executor 上都有一份构建侧的副本</translation>
    </message>
    <message>
        <source>rows with equal {} in the same partition</source>
        <translation>{0} 相同的行位于同一分区</translation>
    </message>
    <message>
        <source>so it is shuffled into {}</source>
        <translation>所以被 Shuffle 成 {0}</translation>
    </message>
    <message>
        <source>{}, so no shuffle is added</source>
        <translation>{0}，所以不需要 Shuffle</translation>
    </message>
    <message>
        <source>{}, which differs from the other side&apos;s partition count or does not cover every key, {}</source>
        <translation>{0}，与另一侧的分区数不同或没有覆盖所有 key，{1}</translation>
    </message>
    <message>
        <source>{}, fewer than spark.sql.shuffle.partitions, {}</source>
        <translation>{0}，少于 spark.sql.shuffle.partitions，{1}</translation>
    </message>
    <message>
        <source>is collected to the driver and broadcast</source>
        <translation>被收集到 Driver 并广播</translation>
    </message>
    <message>
        <source>{} needs {}; {} {}.</source>
        <translation>{0} 要求 {1}；{2} {3}。</translation>
    </message>
    <message>
        <source>Exchange of {}</source>
        <translation>{0} 的 Exchange</translation>
    </message>
    <message>
        <source>The query asks for {}.</source>
        <translation>查询要求 {0}。</translation>
    </message>
    <message>
        <source>{}, but its rows are already partitioned that way</source>
        <translation>{0}，但数据已经这样分区了</translation>
    </message>
    <message>
        <source>killed by driver</source>
        <translation>killed by driver</translation>
    </message>
    <message>
        <source>finished decommissioning</source>
        <translation>finished decommissioning</translation>
    </message>
    <message>
        <source>explicit termination request</source>
        <translation>explicit termination request</translation>
    </message>
    <message>
        <source>Spark lost {}, {}executor {} on {}.</source>
        <translation>Spark 丢失了 {0}，{1}{3} 上的 Executor {2}。</translation>
    </message>
    <message>
        <source>among them {}</source>
        <translation>其中有 {0}</translation>
    </message>
    <message>
        <source>{} could not fetch shuffle files (FetchFailed).</source>
        <translation>{0} 无法拉取 Shuffle 文件（FetchFailed）。</translation>
    </message>
    <message>
        <source>Check the log of the executor that held the files, for long pauses or a full disk.</source>
        <translation>请查看持有这些文件的 Executor 的日志，看是否有长时间停顿或磁盘写满。</translation>
    </message>
    <message>
        <source>Check the executor&apos;s own log and the cluster manager&apos;s for the reason. An executor is most often lost to a memory limit, or with its machine.{}</source>
        <translation>请查看 Executor 自己的日志和集群管理器的日志查找原因。Executor 丢失多半是因为超出内存限制，或所在机器下线。{0}</translation>
    </message>
    <message>
        <source>Listing leaf files and directories for {}</source>
        <translation>Listing leaf files and directories for {}</translation>
    </message>
    <message>
        <source>spark shell</source>
        <translation>spark shell</translation>
    </message>
    <message>
        <source>databricks shell</source>
        <translation>databricks shell</translation>
    </message>
    <message>
        <source>the end of the application</source>
        <translation>应用结束</translation>
    </message>
    <message>
        <source>data size</source>
        <translation>data size</translation>
    </message>
    <message>
        <source>time to broadcast</source>
        <translation>time to broadcast</translation>
    </message>
    <message>
        <source>metadata time</source>
        <translation>metadata time</translation>
    </message>
    <message>
        <source>broadcast of {} for {}</source>
        <translation>{0} 的广播（用于 {1}）</translation>
    </message>
    <message>
        <source>Spark stopped counting at the limit, so the whole result may be far larger.</source>
        <translation>Spark 到达上限后就不再统计，完整结果可能大得多。</translation>
    </message>
    <message>
        <source>Spark stopped counting at {} of {}; all of them would send about {}.</source>
        <translation>Spark 统计到 {1} 中的 {0} 个就停止了；全部 Task 约会发送 {2}。</translation>
    </message>
    <message>
        <source>a task, perhaps of {}</source>
        <translation>某个 Task，可能属于 {0}</translation>
    </message>
    <message>
        <source>{} or {}</source>
        <translation>{0} 或 {1}</translation>
    </message>
    <message>
        <source>NOT IN makes Spark broadcast the subquery at any threshold. Check whether NOT EXISTS will do: it gives the same rows if neither column holds nulls.</source>
        <translation>NOT IN 使 Spark 在任何阈值下都广播子查询。请检查能否改用 NOT EXISTS：两列都没有 null 时结果相同。</translation>
    </message>
    <message>
        <source>The join has no equality, so it cannot be shuffled by key, whatever the threshold is. Check whether the condition can get an equality: an OR can be split into one join for each part, with a UNION.</source>
        <translation>该 Join 没有等值条件，无论阈值是多少都不能按 key 做 Shuffle。请检查能否加上等值判断：OR 可以拆成多个 Join，再用 UNION 合并。</translation>
    </message>
    <message>
        <source>Automatic broadcasts are off, so check the code for a broadcast hint.</source>
        <translation>自动广播已关闭，请检查代码中是否有广播提示。</translation>
    </message>
    <message>
        <source>Check for a broadcast hint, and whether Spark&apos;s estimate of the table is wrongly under {}.</source>
        <translation>请检查是否有广播提示，以及 Spark 是否误把该表估计为小于 {0}。</translation>
    </message>
    <message>
        <source>NOT IN, or an outer join with no equality, broadcasts at any threshold.</source>
        <translation>NOT IN 或没有等值条件的外连接在任何阈值下都会广播。</translation>
    </message>
    <message>
        <source>Each task sent only about {}, so it is the number of tasks that fills the limit. Check whether the stage can have fewer tasks: small files, or a cross join, which multiplies partition counts.</source>
        <translation>每个 Task 只发送约 {0}，所以是 Task 数量撑满了上限。请检查能否减少该 Stage 的 Task：常见原因是小文件，或使分区数相乘的 Cross Join。</translation>
    </message>
    <message>
        <source>{} If it must be broadcast, check whether the driver has memory for a higher limit.</source>
        <translation>{0} 如果必须广播，请检查 Driver 的内存是否允许调高上限。</translation>
    </message>
    <message>
        <source>No broadcast is involved. Check what the code collects, and whether the driver has memory for a higher limit.</source>
        <translation>与广播无关。请检查代码 collect 了什么，以及 Driver 的内存是否允许调高上限。</translation>
    </message>
    <message>
        <source>This is a warning, not a failure: {}. Spark said: {}</source>
        <translation>这是警告，不是失败：{0}。Spark 的原文：{1}</translation>
    </message>
    <message>
        <source>It failed{}.{} Spark said: {}</source>
        <translation>运行失败 {0}。{1} Spark 的原文：{2}</translation>
    </message>
    <message>
        <source>{} in {}</source>
        <translation>{0}，耗时 {1}</translation>
    </message>
    <message>
        <source>The trace points to {}.</source>
        <translation>堆栈指向 {0}。</translation>
    </message>
    <message>
        <source>the driver ran out of memory while it collected the broadcast</source>
        <translation>Driver 在收集广播数据时内存溢出</translation>
    </message>
    <message>
        <source>{} If it must be broadcast, check spark.driver.memory.</source>
        <translation>{0} 如果必须广播，请检查 spark.driver.memory。</translation>
    </message>
    <message>
        <source>{} or the {}</source>
        <translation>{0} 或 {1}</translation>
    </message>
    <message>
        <source>the {}</source>
        <translation>{0}</translation>
    </message>
    <message>
        <source>stage {}</source>
        <translation>Stage {0}</translation>
    </message>
    <message>
        <source>job {}</source>
        <translation>Job {0}</translation>
    </message>
    <message>
        <source>Check that stage for a hot key, and for a broadcast that each executor must hold. If the tasks are even, check the number of partitions, and spark.executor.memory for each core.</source>
        <translation>请检查该 Stage 是否有热点 key，以及是否有每个 Executor 都要持有的广播。如果各 Task 很均匀，请检查分区数，以及平均到每个核的 spark.executor.memory。</translation>
    </message>
    <message>
        <source>Check spark.executor.memoryOverhead: Python workers and network buffers live in that overhead, outside the heap, so a larger heap alone seldom helps. If the same task dies each time, check for a hot key.</source>
        <translation>请检查 spark.executor.memoryOverhead：Python worker 和网络缓冲区都在堆外的这部分内存里，只加大堆很少有用。如果每次都是同一个 Task 挂掉，请检查是否有热点 key。</translation>
    </message>
    <message>
        <source>Check what the driver holds: a collect or toPandas, a broadcast, or very many tasks or files. Compare that with spark.driver.memory.</source>
        <translation>请检查 Driver 持有什么：collect 或 toPandas 的结果、广播，还是海量的 Task 或文件，再与 spark.driver.memory 比较。</translation>
    </message>
    <message>
        <source>{} If it must be broadcast, check spark.driver.memory: the table is several times its size on disk.</source>
        <translation>{0} 如果必须广播，请检查 spark.driver.memory：表在内存中是磁盘大小的好几倍。</translation>
    </message>
    <message>
        <source>Check why the executor was lost, in the Executors tab or in its own log. The usual reasons are memory, often from a hot key or too little overhead, and a node that was taken away.</source>
        <translation>请在 Executors 页或 Executor 自己的日志里查看丢失原因。常见原因是内存（多由热点 key 或 overhead 太小引起），以及节点被回收。</translation>
    </message>
    <message>
        <source>Check whether the nodes are spot instances or were scaled down. On-demand nodes, or spark.storage.decommission.enabled, keep their shuffle files from being lost.</source>
        <translation>请检查节点是否为竞价实例，或是否被缩容。使用按需节点或 spark.storage.decommission.enabled 可以避免 Shuffle 文件丢失。</translation>
    </message>
    <message>
        <source>Check that executor&apos;s time in garbage collection: a nearly full heap stops it for minutes. Look for a hot key or a large broadcast. A longer spark.network.timeout only hides the lack of memory.</source>
        <translation>请检查该 Executor 的 GC 时间：堆快满时会停顿几分钟。请排查热点 key 或大广播。调大 spark.network.timeout 只是掩盖内存不足。</translation>
    </message>
    <message>
        <source>the results sent to the driver passed spark.driver.maxResultSize</source>
        <translation>发给 Driver 的结果超过了 spark.driver.maxResultSize</translation>
    </message>
    <message>
        <source>{} Check too what the code collects, and whether the driver has memory for a higher limit.</source>
        <translation>{0} 另请检查代码 collect 了什么，以及 Driver 的内存是否允许调高上限。</translation>
    </message>
    <message>
        <source>the broadcast is larger than Spark allows, however much memory there is</source>
        <translation>广播超过了 Spark 允许的大小，内存再多也不行</translation>
    </message>
    <message>
        <source>the broadcast was not ready within spark.sql.broadcastTimeout</source>
        <translation>广播未能在 spark.sql.broadcastTimeout 之内就绪</translation>
    </message>
    <message>
        <source>Check whether its stage was slow or waited for executors, since the timeout counts both. {}</source>
        <translation>请检查它的 Stage 是太慢还是在等 Executor，两者都计入超时。{0}</translation>
    </message>
    <message>
        <source>the driver ran out of memory while it built the broadcast</source>
        <translation>Driver 在构建广播时内存溢出</translation>
    </message>
    <message>
        <source>one partition passed the fixed size limit of a hash join&apos;s table, which more memory does not raise</source>
        <translation>某个分区超过了 Hash Join 哈希表的固定大小上限，加内存也提高不了</translation>
    </message>
    <message>
        <source>Check for a SHUFFLE_HASH hint and a hot key on the build side. A sort-merge join has no such limit.</source>
        <translation>请检查是否有 SHUFFLE_HASH 提示，以及构建侧是否有热点 key。Sort Merge Join 没有这个上限。</translation>
    </message>
    <message>
        <source>the broadcast passed the fixed size limit of a hash join&apos;s table, which more memory does not raise</source>
        <translation>广播超过了 Hash Join 哈希表的固定大小上限，加内存也提高不了</translation>
    </message>
    <message>
        <source>a task had no memory for a hash join&apos;s table, which cannot spill</source>
        <translation>某个 Task 没有足够内存存放 Hash Join 的哈希表，而哈希表不能溢写</translation>
    </message>
    <message>
        <source>Check for a hint that asks for the hash join, for a hot key on its build side, and whether that is the smaller side. A sort-merge join can spill.</source>
        <translation>请检查是否有提示指定了 Hash Join、构建侧是否有热点 key，以及构建侧是不是较小的一侧。Sort Merge Join 可以溢写。</translation>
    </message>
    <message>
        <source>Photon ran out of memory</source>
        <translation>Photon 内存溢出</translation>
    </message>
    <message>
        <source>Check which operator the error names. For a hash table or a broadcast, check the join&apos;s hint and whether the table&apos;s statistics are current.</source>
        <translation>请查看错误指向哪个算子。如果是哈希表或广播，请检查 Join 的提示，以及表的统计信息是否过期。</translation>
    </message>
    <message>
        <source>one shuffle block is larger than the 2 GiB that Spark can send at once</source>
        <translation>某个 Shuffle 块超过了 Spark 单次可发送的 2 GiB</translation>
    </message>
    <message>
        <source>Check for a hot key, and for too few shuffle partitions. Check that spark.network.maxRemoteBlockSizeFetchToMem is under 2g, and that the shuffle service is as new as Spark.</source>
        <translation>请检查是否有热点 key，以及 Shuffle 分区是否太少。确认 spark.network.maxRemoteBlockSizeFetchToMem 小于 2g，且 Shuffle 服务的版本不低于 Spark。</translation>
    </message>
    <message>
        <source>one partition&apos;s block is larger than 2 GiB</source>
        <translation>某个分区的块超过了 2 GiB</translation>
    </message>
    <message>
        <source>Check for a hot key, and for too few partitions in the shuffle or the cache.</source>
        <translation>请检查是否有热点 key，以及 Shuffle 或缓存的分区是否太少。</translation>
    </message>
    <message>
        <source>one object is larger than Kryo&apos;s buffer, and it is often a task&apos;s result for a broadcast or a collect</source>
        <translation>某个对象超过了 Kryo 缓冲区，它通常是广播或 collect 的 Task 结果</translation>
    </message>
    <message>
        <source>Check spark.kryoserializer.buffer.max, which must stay under 2048m. {}</source>
        <translation>请检查 spark.kryoserializer.buffer.max，它必须小于 2048m。{0}</translation>
    </message>
    <message>
        <source>one row, array or buffer passed the JVM&apos;s limit of 2 GiB, which more memory does not raise</source>
        <translation>某一行、数组或缓冲区超过了 JVM 的 2 GiB 上限，加内存也提高不了</translation>
    </message>
    <message>
        <source>Check for collect_list or a like aggregate on a hot or null key, and whether a join before it multiplies rows.</source>
        <translation>请检查是否对热点 key 或 null key 使用了 collect_list 之类的聚合，以及它之前的 Join 是否使行数膨胀。</translation>
    </message>
    <message>
        <source>one batch of a scanned column is too large to hold</source>
        <translation>扫描的某一列单批数据太大，无法容纳</translation>
    </message>
    <message>
        <source>Check for very long values in that table, and spark.sql.parquet.columnarReaderBatchSize.</source>
        <translation>请检查该表是否有超长的值，以及 spark.sql.parquet.columnarReaderBatchSize。</translation>
    </message>
    <message>
        <source>one Arrow batch for Python is larger than 2 GiB</source>
        <translation>发给 Python 的某个 Arrow 批次超过了 2 GiB</translation>
    </message>
    <message>
        <source>Check for a hot key, since applyInPandas takes a whole group at once. For other UDFs, check spark.sql.execution.arrow.maxRecordsPerBatch.</source>
        <translation>请检查是否有热点 key，因为 applyInPandas 会一次读入整个分组。其他 UDF 请检查 spark.sql.execution.arrow.maxRecordsPerBatch。</translation>
    </message>
    <message>
        <source>a task or the shuffle&apos;s map of outputs is too large for one message</source>
        <translation>Task 或 Shuffle 的输出位置表太大，一条消息装不下</translation>
    </message>
    <message>
        <source>Check for local data that is sent with the tasks, as by createDataFrame, and for a very high number of partitions. Then check spark.rpc.message.maxSize.</source>
        <translation>请检查是否有本地数据随 Task 发送（如 createDataFrame），以及分区数是否过多。然后检查 spark.rpc.message.maxSize。</translation>
    </message>
    <message>
        <source>a local disk filled up, most often with shuffle and spill files</source>
        <translation>本地磁盘写满，多半是 Shuffle 和溢写文件造成的</translation>
    </message>
    <message>
        <source>Check whether a join multiplies rows through duplicate keys, or a hot key spills on one node. If not, check the disk space under spark.local.dir (YARN&apos;s local folders, a pod&apos;s ephemeral storage).</source>
        <translation>请检查 Join 是否因重复 key 使行数膨胀，或热点 key 是否在一个节点上大量溢写。都不是的话，请检查 spark.local.dir（YARN 的本地目录、Pod 的临时存储）的磁盘空间。</translation>
    </message>
    <message>
        <source>an executor&apos;s local disk is full or broken</source>
        <translation>Executor 的本地磁盘已满或损坏</translation>
    </message>
    <message>
        <source>Check the free space and the rights of spark.local.dir, or of YARN&apos;s local folders.</source>
        <translation>请检查 spark.local.dir 或 YARN 本地目录的剩余空间和权限。</translation>
    </message>
    <message>
        <source>a process reached the system&apos;s limit on open files</source>
        <translation>进程达到了系统的打开文件数上限</translation>
    </message>
    <message>
        <source>Check `ulimit -n` on the nodes, and whether one task spills very many times, as it does with a hot key.</source>
        <translation>请检查节点上的 `ulimit -n`，以及是否有 Task 反复溢写（热点 key 会造成这种情况）。</translation>
    </message>
    <message>
        <source>the driver&apos;s container was killed, as happens when it passes its memory</source>
        <translation>Driver 的容器被杀掉，内存超限时就会这样</translation>
    </message>
    <message>
        <source>Check what the driver collects or broadcasts, and spark.driver.memoryOverhead, which holds toPandas and all else that Python keeps.</source>
        <translation>请检查 Driver collect 或广播了什么，以及 spark.driver.memoryOverhead：toPandas 和 Python 持有的其他数据都在其中。</translation>
    </message>
    <message>
        <source>YARN killed a container for its virtual memory</source>
        <translation>YARN 因虚拟内存超限杀掉了容器</translation>
    </message>
    <message>
        <source>Check spark.executor.memoryOverhead, and YARN&apos;s yarn.nodemanager.vmem-check-enabled.</source>
        <translation>请检查 spark.executor.memoryOverhead，以及 YARN 的 yarn.nodemanager.vmem-check-enabled。</translation>
    </message>
    <message>
        <source>an executor was killed for using more memory than its heap and overhead together</source>
        <translation>Executor 使用的内存超过堆与 overhead 之和，被杀掉了</translation>
    </message>
    <message>
        <source>the network buffers, which hold fetched shuffle blocks, ran out of memory</source>
        <translation>存放所拉取 Shuffle 块的网络缓冲区内存不足</translation>
    </message>
    <message>
        <source>Check for a hot key or too few partitions, which make large blocks. Then check spark.executor.memoryOverhead and spark.network.maxRemoteBlockSizeFetchToMem.</source>
        <translation>请检查是否有热点 key 或分区太少，两者都会产生大块。然后检查 spark.executor.memoryOverhead 和 spark.network.maxRemoteBlockSizeFetchToMem。</translation>
    </message>
    <message>
        <source>the system gave the JVM no more threads</source>
        <translation>系统无法再给 JVM 创建线程</translation>
    </message>
    <message>
        <source>Check the limit on processes (`ulimit -u`, or a pod&apos;s), and the memory overhead. A larger heap does not help.</source>
        <translation>请检查进程数上限（`ulimit -u` 或 Pod 的限制）和内存 overhead。加大堆没有用。</translation>
    </message>
    <message>
        <source>the JVM has no room for more classes</source>
        <translation>JVM 没有空间加载更多的类</translation>
    </message>
    <message>
        <source>Check -XX:MaxMetaspaceSize in the Java options. Table sizes play no part.</source>
        <translation>请检查 Java 选项中的 -XX:MaxMetaspaceSize。这与表的大小无关。</translation>
    </message>
    <message>
        <source>the machine had no memory left for the JVM</source>
        <translation>机器没有剩余内存可分给 JVM</translation>
    </message>
    <message>
        <source>Check that the heaps and overheads of all processes on one node fit in its memory.</source>
        <translation>请确认一个节点上所有进程的堆和 overhead 加起来不超过它的内存。</translation>
    </message>
    <message>
        <source>an executor ran out of memory for a sort, an aggregate or a join</source>
        <translation>Executor 在排序、聚合或 Join 时内存溢出</translation>
    </message>
    <message>
        <source>the driver ran out of memory</source>
        <translation>Driver 内存溢出</translation>
    </message>
    <message>
        <source>an executor ran out of memory</source>
        <translation>Executor 内存溢出</translation>
    </message>
    <message>
        <source>an executor ran out of memory, which is what exit code 52 means</source>
        <translation>Executor 内存溢出，退出码 52 就是这个意思</translation>
    </message>
    <message>
        <source>the driver ran out of memory, since the error names no task</source>
        <translation>Driver 内存溢出，因为错误中没有提到 Task</translation>
    </message>
    <message>
        <source>Check what is collected or broadcast against spark.driver.memory. If the text is from an executor&apos;s own log, check for a hot key and spark.executor.memory instead.</source>
        <translation>请把 collect 或广播的数据量与 spark.driver.memory 比较。如果这段文本来自 Executor 自己的日志，则应检查热点 key 和 spark.executor.memory。</translation>
    </message>
    <message>
        <source>a Python worker ran out of memory</source>
        <translation>Python worker 内存溢出</translation>
    </message>
    <message>
        <source>Check for a hot key, since a grouped UDF holds its whole group. Then check spark.executor.pyspark.memory and spark.executor.memoryOverhead.</source>
        <translation>请检查是否有热点 key，因为分组 UDF 要持有整个分组。然后检查 spark.executor.pyspark.memory 和 spark.executor.memoryOverhead。</translation>
    </message>
    <message>
        <source>the driver&apos;s Python process ran out of memory</source>
        <translation>Driver 的 Python 进程内存溢出</translation>
    </message>
    <message>
        <source>Check how many rows collect or toPandas brings back, and whether a join multiplies them.</source>
        <translation>请检查 collect 或 toPandas 取回多少行，以及 Join 是否使行数膨胀。</translation>
    </message>
    <message>
        <source>a join has no condition between its two sides, and spark.sql.crossJoin.enabled is false</source>
        <translation>某个 Join 的两侧之间没有条件，而 spark.sql.crossJoin.enabled 为 false</translation>
    </message>
    <message>
        <source>Check that the condition names a column of each side; in a self-join, give each side an alias. If every pair is wanted, write CROSS JOIN.</source>
        <translation>请确认条件引用了两侧各自的列；自连接时给每一侧起别名。如果确实需要所有组合，请写 CROSS JOIN。</translation>
    </message>
    <message>
        <source>several source rows of a MERGE match one target row</source>
        <translation>MERGE 的多个源行匹配到同一个目标行</translation>
    </message>
    <message>
        <source>Check the source for duplicates of the ON columns, and keep one row for each key.</source>
        <translation>请检查源表的 ON 列是否有重复，并按 key 去重。</translation>
    </message>
    <message>
        <source>a subquery that stands for one value returned several rows</source>
        <translation>标量子查询返回了多行</translation>
    </message>
    <message>
        <source>Check its table for duplicate keys.</source>
        <translation>请检查它的表是否有重复的 key。</translation>
    </message>
    <message>
        <source>two columns cannot be told apart, as after a join whose sides share a name or a source</source>
        <translation>有两列无法区分，Join 两侧列名相同或同源时就会这样</translation>
    </message>
    <message>
        <source>Check that each side has an alias and each column is named through it, or join on a list of column names.</source>
        <translation>请确认每一侧都有别名并通过别名引用列，或者用列名列表来 Join。</translation>
    </message>
    <message>
        <source>one side of the join lacks the column that it is joined on</source>
        <translation>Join 的一侧缺少用于连接的列</translation>
    </message>
    <message>
        <source>Check that column&apos;s name on both sides.</source>
        <translation>请检查该列在两侧的名称。</translation>
    </message>
    <message>
        <source>a Python UDF in the join&apos;s condition reads both sides</source>
        <translation>Join 条件中的 Python UDF 同时读取两侧</translation>
    </message>
    <message>
        <source>Check whether the UDF can be computed on each side before the join, or written with built-in functions.</source>
        <translation>请检查 UDF 能否在 Join 之前对每一侧分别计算，或改用内置函数。</translation>
    </message>
    <message>
        <source>a value does not fit its cast or operation, which is an error in ANSI mode</source>
        <translation>某个值无法完成类型转换或运算，在 ANSI 模式下这会报错</translation>
    </message>
    <message>
        <source>Check that value and its expression. Join keys of two types are cast without being asked. The try_ functions, such as try_cast, give null instead.</source>
        <translation>请检查该值及其表达式。类型不同的 Join key 会被隐式转换。try_cast 等 try_函数会返回 null 而不报错。</translation>
    </message>
    <message>
        <source>the plan is too deep or too wide, as after joins or withColumn in a loop</source>
        <translation>计划太深或太宽，在循环里 Join 或 withColumn 就会这样</translation>
    </message>
    <message>
        <source>Check how the plan is built, and whether a checkpoint can cut it. A function that calls itself does this too.</source>
        <translation>请检查计划是如何构建的，以及能否用 checkpoint 截断。递归调用的函数也会造成这种情况。</translation>
    </message>
    <message>
        <source>a table&apos;s file was removed after Spark had listed it</source>
        <translation>表的某个文件在 Spark 列举之后被删除了</translation>
    </message>
    <message>
        <source>Check for a job that rewrites the table at the same time, and for a query that overwrites what it reads.</source>
        <translation>请检查是否有作业同时重写该表，以及查询是否覆盖了自己读取的数据。</translation>
    </message>
    <message>
        <source>the job sends more requests than the storage or its connection pool takes</source>
        <translation>作业发出的请求超过了存储或其连接池的承受能力</translation>
    </message>
    <message>
        <source>Check for very many small files, in the tables or in the output, and fs.s3a.connection.maximum.</source>
        <translation>请检查表或输出中是否有海量小文件，以及 fs.s3a.connection.maximum。</translation>
    </message>
    <message>
        <source>the job&apos;s own code raised an exception</source>
        <translation>作业自己的代码抛出了异常</translation>
    </message>
    <message>
        <source>Check that code, and the rows that reach it: an outer join gives it nulls. No Spark setting cures this.</source>
        <translation>请检查那段代码和传给它的行：外连接会传入 null。任何 Spark 配置都解决不了。</translation>
    </message>
    <message>
        <source>the cluster took an executor back for other work</source>
        <translation>集群为其他工作抢占了 Executor</translation>
    </message>
    <message>
        <source>Check the queue&apos;s share or the pods&apos; priority, or whether the nodes are preemptible. The query is not at fault.</source>
        <translation>请检查队列配额、Pod 优先级，或节点是否可被抢占。问题不在查询。</translation>
    </message>
    <message>
        <source>a node left the cluster, with its executors and shuffle files</source>
        <translation>某个节点连同其 Executor 和 Shuffle 文件一起离开了集群</translation>
    </message>
    <message>
        <source>Check whether the nodes are spot instances or were scaled down. YARN also drops a node whose disk is nearly full. If the same task was running each time, check it for a hot key.</source>
        <translation>请检查节点是否为竞价实例，或是否被缩容。YARN 也会剔除磁盘快满的节点。如果每次都在运行同一个 Task，请检查它是否有热点 key。</translation>
    </message>
    <message>
        <source>Kubernetes removed an executor&apos;s pod</source>
        <translation>Kubernetes 移除了 Executor 的 Pod</translation>
    </message>
    <message>
        <source>Check the pod&apos;s events for the reason: a node short of memory or disk, a spot node, or scaling down.</source>
        <translation>请查看 Pod 事件查找原因：节点内存或磁盘不足、竞价节点，或缩容。</translation>
    </message>
    <message>
        <source>a process was killed with SIGKILL, most often because its container or node ran out of memory</source>
        <translation>进程被 SIGKILL 杀掉，多半是因为容器或节点内存耗尽</translation>
    </message>
    <message>
        <source>Check the node&apos;s or the pod&apos;s events for a memory kill. If there is one, check the executor&apos;s memory overhead (spark.executor.memoryOverhead), and look for a hot key.</source>
        <translation>请查看节点或 Pod 的事件中是否有 OOM kill。如果有，请检查 Executor 的 spark.executor.memoryOverhead，并排查热点 key。</translation>
    </message>
    <message>
        <source>the JVM crashed, from a lack of native memory or a fault in native code</source>
        <translation>JVM 崩溃，原因是本地内存不足或本地代码出错</translation>
    </message>
    <message>
        <source>Check the executor&apos;s stdout and its hs_err_pid file. If they speak of memory, check spark.executor.memoryOverhead and look for a hot key.</source>
        <translation>请查看 Executor 的 stdout 和 hs_err_pid 文件。如果提到内存，请检查 spark.executor.memoryOverhead，并排查热点 key。</translation>
    </message>
    <message>
        <source>a Python worker died, most often because it was killed for its memory</source>
        <translation>Python worker 挂掉，多半是因内存超限被杀</translation>
    </message>
    <message>
        <source>Check spark.executor.memoryOverhead, and look for a hot key if the UDF takes whole groups. spark.python.worker.faulthandler.enabled shows a crash in native code.</source>
        <translation>请检查 spark.executor.memoryOverhead；如果 UDF 读入整个分组，请排查热点 key。spark.python.worker.faulthandler.enabled 可以显示本地代码的崩溃。</translation>
    </message>
    <message>
        <source>an executor could not start Python</source>
        <translation>Executor 无法启动 Python</translation>
    </message>
    <message>
        <source>Check PYSPARK_PYTHON on the executors. The query is not at fault.</source>
        <translation>请检查 Executor 上的 PYSPARK_PYTHON。问题不在查询。</translation>
    </message>
    <message>
        <source>the driver died or stopped answering, most often for lack of memory</source>
        <translation>Driver 挂掉或失去响应，多半是内存不足</translation>
    </message>
    <message>
        <source>an executor was told to stop (SIGTERM), as happens when its heap is full or the cluster takes it back</source>
        <translation>Executor 被要求停止（SIGTERM），堆满或被集群回收时就会这样</translation>
    </message>
    <message>
        <source>Check that executor&apos;s own log for an OutOfMemoryError, and the cluster manager&apos;s for a memory kill or a lost node. If it is memory, look for a hot key, and check the overhead.</source>
        <translation>请查看该 Executor 自己的日志中是否有 OutOfMemoryError，以及集群管理器的日志中是否有 OOM kill 或节点丢失。如果是内存问题，请排查热点 key 并检查 overhead。</translation>
    </message>
    <message>
        <source>an executor stopped sending heartbeats, most often because it was short of memory</source>
        <translation>Executor 不再发送心跳，多半是内存不足</translation>
    </message>
    <message>
        <source>a worker node left the cluster, with its executors</source>
        <translation>某个 worker 节点连同其 Executor 一起离开了集群</translation>
    </message>
    <message>
        <source>the driver could not fetch a task&apos;s result, as happens when it has no memory left for it</source>
        <translation>Driver 无法拉取 Task 的结果，没有剩余内存时就会这样</translation>
    </message>
    <message>
        <source>Check what is collected or broadcast against spark.driver.memory. If an executor was lost, find out why first.</source>
        <translation>请把 collect 或广播的数据量与 spark.driver.memory 比较。如果有 Executor 丢失，请先查明原因。</translation>
    </message>
    <message>
        <source>a shuffle or spill file could not be read back</source>
        <translation>Shuffle 或溢写文件无法读回</translation>
    </message>
    <message>
        <source>Check whether the failures share a node, whose disk may be faulty or full, and whether an executor was lost.</source>
        <translation>请检查失败是否集中在一个节点上（其磁盘可能损坏或已满），以及是否有 Executor 丢失。</translation>
    </message>
    <message>
        <source>shuffle files could not be fetched. That is a symptom: the executor that held them was lost or too busy</source>
        <translation>无法拉取 Shuffle 文件。这只是表象：持有文件的 Executor 已丢失或太忙</translation>
    </message>
    <message>
        <source>a stage ran again and again, as it does when executors are lost with their shuffle files</source>
        <translation>某个 Stage 反复重跑，Executor 连同 Shuffle 文件丢失时就会这样</translation>
    </message>
    <message>
        <source>an executor ended on an uncaught exception</source>
        <translation>Executor 因未捕获的异常而退出</translation>
    </message>
    <message>
        <source>Check the end of that executor&apos;s own log for the exception.</source>
        <translation>请到该 Executor 自己日志的末尾查看异常。</translation>
    </message>
    <message>
        <source>a local checkpoint went with the executor that held it</source>
        <translation>本地 checkpoint 随持有它的 Executor 一起丢失了</translation>
    </message>
    <message>
        <source>Check whether that executor was lost or removed as idle. checkpoint() survives both; localCheckpoint() does not.</source>
        <translation>请检查该 Executor 是丢失了，还是因空闲被回收。checkpoint() 不受这两种情况影响，localCheckpoint() 则不行。</translation>
    </message>
    <message>
        <source>an executor was lost, and this message does not say why</source>
        <translation>有 Executor 丢失，而这条消息没有说明原因</translation>
    </message>
    <message>
        <source>a Python worker went away in the middle of a task, most often because it was killed for its memory</source>
        <translation>Python worker 在 Task 中途退出，多半是因内存超限被杀</translation>
    </message>
    <message>
        <source>Check the executor&apos;s stderr, and spark.executor.memoryOverhead. If the UDF takes whole groups, look for a hot key.</source>
        <translation>请检查 Executor 的 stderr 和 spark.executor.memoryOverhead。如果 UDF 读入整个分组，请排查热点 key。</translation>
    </message>
    <message>
        <source>an executor could not be reached, so it was probably lost or paused</source>
        <translation>连不上某个 Executor，它很可能已丢失或正在停顿</translation>
    </message>
    <message>
        <source>a task failed so often that every executor was excluded for it</source>
        <translation>某个 Task 失败次数太多，所有 Executor 都被它排除了</translation>
    </message>
    <message>
        <source>Check the task&apos;s first failure, earlier in the driver&apos;s log.</source>
        <translation>请在 Driver 日志更靠前的位置查看该 Task 的第一次失败。</translation>
    </message>
    <message>
        <source>an executor could not fetch a piece of a broadcast</source>
        <translation>Executor 无法拉取广播的某个分块</translation>
    </message>
    <message>
        <source>Check whether the driver was short of memory, or the broadcast was destroyed while still in use.</source>
        <translation>请检查 Driver 是否内存不足，或广播是否在使用中被销毁。</translation>
    </message>
    <message>
        <source>a wait ran out: for a broadcast, or for a process that was paused or gone</source>
        <translation>等待超时：等的是广播，或是已停顿、已退出的进程</translation>
    </message>
    <message>
        <source>Check the stack trace for BroadcastExchange, whose limit is spark.sql.broadcastTimeout. If it is not there, check the driver and the executors for long garbage collection.</source>
        <translation>请查看堆栈中是否有 BroadcastExchange，它的上限是 spark.sql.broadcastTimeout。如果没有，请检查 Driver 和 Executor 是否有长时间 GC。</translation>
    </message>
    <message>
        <source>the driver had already stopped, often for lack of memory</source>
        <translation>Driver 此前已经停止，常见原因是内存不足</translation>
    </message>
    <message>
        <source>Check the driver&apos;s log for the first error, and what the driver collects or broadcasts.</source>
        <translation>请查看 Driver 日志中的第一个错误，以及 Driver collect 或广播了什么。</translation>
    </message>
    <message>
        <source>a join&apos;s condition compares a column with itself, so it may pair every row with every other</source>
        <translation>Join 条件把一列和它自己比较，可能使所有行两两配对</translation>
    </message>
    <message>
        <source>Check that each side of the self-join has an alias, and that the condition uses both.</source>
        <translation>请确认自连接的每一侧都有别名，且条件用到了两者。</translation>
    </message>
    <message>
        <source>a window has no PARTITION BY, so one task gets every row</source>
        <translation>窗口没有 PARTITION BY，所有行都落到一个 Task 上</translation>
    </message>
    <message>
        <source>Check whether that window can be partitioned.</source>
        <translation>请检查该窗口能否分区。</translation>
    </message>
    <message>
        <source>a task holds more than fits in memory, and spills</source>
        <translation>Task 持有的数据超出内存，发生溢写</translation>
    </message>
    <message>
        <source>Check whether only a few tasks spill, which means a hot key. If all do, check the number of partitions.</source>
        <translation>如果只有少数 Task 溢写，说明有热点 key。如果都在溢写，请检查分区数。</translation>
    </message>
    <message>
        <source>a broadcast or a cached partition does not fit in storage memory</source>
        <translation>存储内存放不下某个广播或缓存分区</translation>
    </message>
    <message>
        <source>Check its size against the heap of the process that printed this.</source>
        <translation>请把它的大小与打印这条消息的进程的堆比较。</translation>
    </message>
    <message>
        <source>each task carries a very large plan or local data</source>
        <translation>每个 Task 都带着很大的计划或本地数据</translation>
    </message>
    <message>
        <source>Check for joins in a loop, long IN lists and createDataFrame on a large local object.</source>
        <translation>请检查是否在循环里 Join、IN 列表是否过长，以及是否对很大的本地对象调用 createDataFrame。</translation>
    </message>
    <message>
        <source>the job waits for its first executor</source>
        <translation>作业在等待第一个 Executor</translation>
    </message>
    <message>
        <source>Check that the cluster has a free node with the cores and memory that one executor asks for.</source>
        <translation>请确认集群有空闲节点能满足一个 Executor 所需的核数和内存。</translation>
    </message>
    <message>
        <source>The log was read only in part: {}.</source>
        <translation>日志只读取了一部分：{0}。</translation>
    </message>
    <message>
        <source>The log is cut off inside a line.</source>
        <translation>日志在一行的中间被截断。</translation>
    </message>
    <message>
        <source>The application&apos;s start is missing; times count from the first event.</source>
        <translation>缺少应用的启动事件；时间从第一个事件算起。</translation>
    </message>
    <message>
        <source>The application&apos;s end is missing: it was still running, was killed, or ran on Databricks.</source>
        <translation>缺少应用的结束事件：它仍在运行、已被杀掉，或运行在 Databricks 上。</translation>
    </message>
    <message>
        <source>The log&apos;s environment event is missing, so Spark&apos;s default settings are assumed.</source>
        <translation>日志缺少环境事件，因此假定使用 Spark 的默认配置。</translation>
    </message>
    <message>
        <source>The log names no Spark version.</source>
        <translation>日志没有记录 Spark 版本。</translation>
    </message>
    <message>
        <source>SQL execution</source>
        <translation>SQL 执行</translation>
    </message>
    <message>
        <source>These events were not interpreted: {}.</source>
        <translation>以下事件未解析：{0}。</translation>
    </message>
    <message>
        <source>number of output rows</source>
        <translation>number of output rows</translation>
    </message>
    <message>
        <source>At their peaks, the JVM held {}</source>
        <translation>峰值时 JVM 占用 {0}</translation>
    </message>
    <message>
        <source>{}, Python workers {}</source>
        <translation>{0}，Python worker 占用 {1}</translation>
    </message>
    <message>
        <source>{}, other processes {}</source>
        <translation>{0}，其他进程占用 {1}</translation>
    </message>
    <message>
        <source>The memory is already so large that the work must be made smaller.</source>
        <translation>内存已经很大，必须减少工作量。</translation>
    </message>
    <message>
        <source>As a last resort, raise {} from {} to {}; the input does not show how much is enough.</source>
        <translation>万不得已时，把 {0} 从 {1} 提高到 {2}；从输入看不出多少才够。</translation>
    </message>
    <message>
        <source>The container has {}: {}.</source>
        <translation>容器有 {0}：{1}。</translation>
    </message>
    <message>
        <source>{} {} Raise {} to at least {}.</source>
        <translation>{0} {1} 请把 {2} 至少提高到 {3}。</translation>
    </message>
    <message>
        <source>{} {} of the stage&apos;s {} tasks fitted, so the rest are too large: divide them before adding memory.</source>
        <translation>{0} 该 Stage 的 {2} 个 Task 中有 {1} 个放得下，说明其余的太大：请先拆分它们，再考虑加内存。</translation>
    </message>
    <message>
        <source>As a last resort, choose a {} type with more memory, since the platform sizes the heap.</source>
        <translation>万不得已时，选择内存更大的 {0} 机型，因为堆大小由平台决定。</translation>
    </message>
    <message>
        <source>driver</source>
        <translation>driver</translation>
    </message>
    <message>
        <source>worker</source>
        <translation>worker</translation>
    </message>
    <message>
        <source>Set {}={}. A larger heap does not help.</source>
        <translation>请设置 {0}={1}。加大堆没有用。</translation>
    </message>
    <message>
        <source>Query {} ran inside this one, for {}.</source>
        <translation>查询 {0} 在本查询内部运行，耗时 {1}。</translation>
    </message>
    <message>
        <source>{}, and is the longest of {}</source>
        <translation>{0}，是 {1} 个中最久的</translation>
    </message>
    <message>
        <source>number of written files</source>
        <translation>number of written files</translation>
    </message>
    <message>
        <source>number of partitions</source>
        <translation>number of partitions</translation>
    </message>
    <message>
        <source>shuffle records written</source>
        <translation>shuffle records written</translation>
    </message>
    <message>
        <source>shuffle bytes written</source>
        <translation>shuffle bytes written</translation>
    </message>
    <message>
        <source>records read</source>
        <translation>records read</translation>
    </message>
    <message>
        <source>local bytes read</source>
        <translation>local bytes read</translation>
    </message>
    <message>
        <source>remote bytes read</source>
        <translation>remote bytes read</translation>
    </message>
    <message>
        <source>time to collect</source>
        <translation>time to collect</translation>
    </message>
    <message>
        <source>time to build</source>
        <translation>time to build</translation>
    </message>
    <message>
        <source>Scan</source>
        <translation>Scan</translation>
    </message>
    <message>
        <source>The log lacks tasks of {} on the critical path, so where that time went is not known.</source>
        <translation>日志缺少关键路径上 {0} 的 Task，所以不知道这段时间花在了哪里。</translation>
    </message>
    <message>
        <source>{} stage(s)</source>
        <translation>{0} 个 Stage</translation>
    </message>
    <message>
        <source>{} skipped as invalid, starting at line {}.</source>
        <translation>{0}无效，已跳过，始于第 {1} 行。</translation>
    </message>
    <message>
        <source>{} of completed stages never ended in the log, so totals are too low.</source>
        <translation>已完成的 Stage 中有 {0} 在日志里没有结束，所以总量偏低。</translation>
    </message>
    <message>
        <source>{} ran tasks with no ExecutorAdded event, so cores are inferred from the tasks.</source>
        <translation>{0} 运行了 Task 却没有 ExecutorAdded 事件，所以核数由 Task 推断。</translation>
    </message>
    <message>
        <source>{} with no start time.</source>
        <translation>{0} 没有开始时间。</translation>
    </message>
    <message>
        <source>{} with no end time.</source>
        <translation>{0} 没有结束时间。</translation>
    </message>
    <message>
        <source>{} left out because the start event is missing.</source>
        <translation>{0} 因缺少开始事件而被略去。</translation>
    </message>
    <message>
        <source>{} with no end.</source>
        <translation>{0} 没有结束记录。</translation>
    </message>
    <message>
        <source>Raise spark.scheduler.listenerbus.eventqueue.capacity, so that Spark drops no events.</source>
        <translation>请调大 spark.scheduler.listenerbus.eventqueue.capacity，避免 Spark 丢弃事件。</translation>
    </message>
    <message>
        <source>The driver exited with status {}.</source>
        <translation>Driver 退出，状态码为 {0}。</translation>
    </message>
    <message>
        <source>Check the end of the driver&apos;s log for its error.</source>
        <translation>请到 Driver 日志的末尾查看错误。</translation>
    </message>
    <message>
        <source>lost output of stage {}, again</source>
        <translation>重算 Stage {0} 丢失的输出</translation>
    </message>
    <message>
        <source>Sort</source>
        <translation>Sort</translation>
    </message>
    <message>
        <source>Python UDF</source>
        <translation>Python UDF</translation>
    </message>
    <message>
        <source>scan {}</source>
        <translation>扫描 {0}</translation>
    </message>
    <message>
        <source>fill cache</source>
        <translation>填充缓存</translation>
    </message>
    <message>
        <source>result size</source>
        <translation>结果大小</translation>
    </message>
    <message>
        <source>tasks (</source>
        <translation>tasks (</translation>
    </message>
    <message>
        <source>broadcast rows</source>
        <translation>广播行数</translation>
    </message>
    <message>
        <source>broadcast size</source>
        <translation>广播大小</translation>
    </message>
    <message>
        <source>larger than</source>
        <translation>larger than</translation>
    </message>
    <message>
        <source>broadcast in</source>
        <translation>broadcast in</translation>
    </message>
    <message>
        <source>timed out after</source>
        <translation>timed out after</translation>
    </message>
    <message>
        <source>broadcast time</source>
        <translation>广播耗时</translation>
    </message>
    <message>
        <source>memory request</source>
        <translation>内存申请</translation>
    </message>
    <message>
        <source>Check the error&apos;s own text. It is not one that joinscope knows to come from a join&apos;s size.</source>
        <translation>请查看错误原文。据 joinscope 所知，这类错误与 Join 的数据量无关。</translation>
    </message>
    <message>
        <source>serialized results of</source>
        <translation>serialized results of</translation>
    </message>
    <message>
        <source>IOException|SocketException|FileNotFound|SparkException|Job aborted</source>
        <translation>IOException|SocketException|FileNotFound|SparkException|Job aborted</translation>
    </message>
    <message>
        <source>{} under {}</source>
        <translation>{0}（位于 {1} 之下）</translation>
    </message>
    <message>
        <source>Photon</source>
        <translation>Photon</translation>
    </message>
    <message>
        <source>Comet</source>
        <translation>Comet</translation>
    </message>
    <message>
        <source>Gluten</source>
        <translation>Gluten</translation>
    </message>
    <message>
        <source>The logged value of {} is not understood, so it was left out.</source>
        <translation>无法识别日志中 {0} 的值，已略去。</translation>
    </message>
    <message>
        <source>These settings of the logged run are not modelled. The measured figures include their effect, but the prediction for a new plan does not: {}.</source>
        <translation>日志中的以下配置未建模。实测数字包含它们的影响，但对新计划的预测不包含：{0}。</translation>
    </message>
    <message>
        <source>local blocks read</source>
        <translation>local blocks read</translation>
    </message>
    <message>
        <source>remote blocks read</source>
        <translation>remote blocks read</translation>
    </message>
    <message>
        <source>hot key {} of {}</source>
        <translation>{1} 的热点 key {0}</translation>
    </message>
    <message>
        <source>size of files read</source>
        <translation>size of files read</translation>
    </message>
    <message>
        <source>Range</source>
        <translation>Range</translation>
    </message>
    <message>
        <source>size of files read (bytes)</source>
        <translation>size of files read (bytes)</translation>
    </message>
    <message>
        <source>number of files read</source>
        <translation>number of files read</translation>
    </message>
    <message>
        <source>number of files</source>
        <translation>number of files</translation>
    </message>
    <message>
        <source>static size of files read</source>
        <translation>static size of files read</translation>
    </message>
    <message>
        <source>out of {}</source>
        <translation>out of {}</translation>
    </message>
    <message>
        <source>{} building {}</source>
        <translation>{0}，构建侧为 {1}</translation>
    </message>
    <message>
        <source>time to run Python workers</source>
        <translation>time to run Python workers</translation>
    </message>
    <message>
        <source>it lacks {} and adds {}</source>
        <translation>缺少 {0}，多出 {1}</translation>
    </message>
    <message>
        <source>Spark estimated {} to be larger than the data that it read. This happens when partitions are pruned or statistics are missing. EXPLAIN COST shows Spark&apos;s estimate.</source>
        <translation>Spark 对 {0} 的估计大于实际读取的数据。分区被裁剪或缺少统计信息时会这样。EXPLAIN COST 可以显示 Spark 的估计值。</translation>
    </message>
    <message>
        <source>No size estimate explains the logged {}, so the query is assumed to have the hint {}({}). To remove it, give a separate join hint NONE({}).</source>
        <translation>没有哪个大小估计能解释日志中的 {0}，因此假定查询带有提示 {1}({2})。要去掉它，请另外给出 Join 提示 NONE({3})。</translation>
    </message>
    <message>
        <source>If Spark&apos;s estimates of the tables are {} than assumed, it chooses other join strategies. EXPLAIN COST shows those estimates.</source>
        <translation>如果 Spark 对各表的估计比假定的 {0}，它会选择其他 Join 策略。EXPLAIN COST 可以显示这些估计值。</translation>
    </message>
    <message>
        <source>The input does not give every size, so the outcome is uncertain. If the missing sizes are {} than assumed, the outcome is {}.</source>
        <translation>输入没有给出全部数据量，所以结果不确定。如果缺少的数据量比假定的 {0}，结果是 {1}。</translation>
    </message>
    <message>
        <source>Profile the tables, or measure the rows and the most frequent key of each side of the join.</source>
        <translation>请对表做 profile，或测量 Join 每一侧的行数和最频繁的 key。</translation>
    </message>
    <message>
        <source>The given plan never shuffled {}, so its size is estimated and its keys are assumed to be spread evenly. To predict skew, give the share of its most frequent key.</source>
        <translation>给定的计划从未 Shuffle 过 {0}，所以它的大小是估计的，并假定 key 分布均匀。要预测倾斜，请给出最频繁 key 的占比。</translation>
    </message>
    <message>
        <source>The given plan never broadcast {}. To predict its size more exactly, give the count and range of its distinct keys.</source>
        <translation>给定的计划从未广播过 {0}。要更准确地预测其大小，请给出不同 key 的个数和范围。</translation>
    </message>
    <message>
        <source>A log holds no key values, so each hot key is inferred from the size of the task that read it.</source>
        <translation>日志不含 key 的值，所以每个热点 key 都是根据读取它的 Task 的大小推断的。</translation>
    </message>
    <message>
        <source>These operators are not modelled, and are assumed to keep their logged rows and time: {}.</source>
        <translation>以下算子未建模，假定其行数和耗时与日志一致：{0}。</translation>
    </message>
    <message>
        <source>Where no stage finished, rows are guessed from the size of the tables, and filters are assumed to keep every row.</source>
        <translation>没有 Stage 完成的地方，行数根据表的大小猜测，并假定过滤条件保留所有行。</translation>
    </message>
    <message>
        <source>Scans are assumed to read as much as in the log. If a join is no longer a broadcast, its dynamic partition pruning stops and the scans read more.</source>
        <translation>假定扫描读取的数据量与日志相同。如果某个 Join 不再广播，它的动态分区裁剪会失效，扫描量会变大。</translation>
    </message>
    <message>
        <source>The real run failed in a way that the model does not reproduce, so this predicted success is not certain.</source>
        <translation>真实运行的失败方式模型无法重现，所以这里预测的成功并不确定。</translation>
    </message>
    <message>
        <source>Run `joinscope inspect` for its cause, and check that this change removes it.</source>
        <translation>请重置修改以查看失败原因，并确认这项修改能消除它。</translation>
    </message>
    <message>
        <source>Nothing here removes the failure. {}</source>
        <translation>这些修改都不能消除失败。{0}</translation>
    </message>
    <message>
        <source>With the logged settings the model predicts {}, but the real run succeeded. So the model overestimates that risk.</source>
        <translation>按日志中的配置，模型预测为 {0}，但真实运行成功了。可见模型高估了这一风险。</translation>
    </message>
    <message>
        <source>No operator holds the rows of {} in memory, so the outcome does not depend on how many they are. Local disk space is not checked.</source>
        <translation>没有算子把 {0} 的行留在内存里，所以结果与其行数无关。未检查本地磁盘空间。</translation>
    </message>
    <message>
        <source>Add to the pasted text a line such as `{}: 40 GB, 200M rows` for each, or their DESCRIBE EXTENDED; or paste explain(&quot;cost&quot;) instead.</source>
        <translation>请在粘贴的文本中为每张表加一行，如 `{0}: 40 GB, 200M rows`，或加上它们的 DESCRIBE EXTENDED；也可以改为粘贴 explain(&quot;cost&quot;)。</translation>
    </message>
    <message>
        <source>Where the plan lists no columns, the query is assumed to read every column of the table.</source>
        <translation>计划没有列出列名时，假定查询读取表的所有列。</translation>
    </message>
    <message>
        <source>The pasted plan lacks columns, keys or conditions that the outcome depends on.</source>
        <translation>粘贴的计划缺少决定结果的列、key 或条件。</translation>
    </message>
    <message>
        <source>Paste the whole output of explain(), with the numbered details below the tree if it has them.</source>
        <translation>请粘贴 explain() 的完整输出；如果树下方有带编号的详情，也请一并粘贴。</translation>
    </message>
    <message>
        <source>{} ran this query, with its own operators, join rules and memory management. The plan below is what Spark alone would run, and no time is given.</source>
        <translation>该查询由 {0} 运行，它有自己的算子、Join 规则和内存管理。下面是原生 Spark 会运行的计划，不给出耗时。</translation>
    </message>
    <message>
        <source>Run the query once with the change, and compare the two logs with `joinscope diff`.</source>
        <translation>请带上修改运行一次查询，再打开它的日志进行比较。</translation>
    </message>
    <message>
        <source>memory of one Python worker</source>
        <translation>单个 Python worker 的内存</translation>
    </message>
    <message>
        <source>container memory beside the heap</source>
        <translation>容器的堆外内存</translation>
    </message>
    <message>
        <source>broadcast of {}</source>
        <translation>{0} 的广播</translation>
    </message>
    <message>
        <source>driver heap</source>
        <translation>Driver 堆内存</translation>
    </message>
    <message>
        <source>executor heap</source>
        <translation>Executor 堆内存</translation>
    </message>
    <message>
        <source>hash table of one task</source>
        <translation>单个 Task 的哈希表</translation>
    </message>
    <message>
        <source>shuffled hash join building {}</source>
        <translation>以 {0} 为构建侧的 Shuffled Hash Join</translation>
    </message>
    <message>
        <source>local disk space of one executor</source>
        <translation>单个 Executor 的本地磁盘空间</translation>
    </message>
    <message>
        <source>shuffle and spill data</source>
        <translation>Shuffle 和溢写数据</translation>
    </message>
    <message>
        <source>{} over {}</source>
        <translation>{1} 上的 {0}</translation>
    </message>
    <message>
        <source>list of one key</source>
        <translation>单个 key 的列表</translation>
    </message>
    <message>
        <source>values of one key</source>
        <translation>单个 key 的所有值</translation>
    </message>
    <message>
        <source>size of one row</source>
        <translation>单行大小</translation>
    </message>
    <message>
        <source>a shuffle&apos;s reader</source>
        <translation>Shuffle 的读取端</translation>
    </message>
    <message>
        <source>lower spark.sql.shuffle.partitions, or the count in the query&apos;s hint</source>
        <translation>请调低 spark.sql.shuffle.partitions，或查询提示中的分区数</translation>
    </message>
    <message>
        <source>write of {}</source>
        <translation>{0} 的写出</translation>
    </message>
    <message>
        <source>Python function on groups of {}</source>
        <translation>{0} 各分组上的 Python 函数</translation>
    </message>
    <message>
        <source>Python UDF over {}</source>
        <translation>{0} 上的 Python UDF</translation>
    </message>
    <message>
        <source>{} (if its largest task is one group)</source>
        <translation>{0}（假设最大的 Task 只有一个分组）</translation>
    </message>
    <message>
        <source>result of toPandas</source>
        <translation>toPandas 的结果</translation>
    </message>
    <message>
        <source>collected result</source>
        <translation>collect 的结果</translation>
    </message>
    <message>
        <source>the Cartesian product of {}</source>
        <translation>{0} 的笛卡尔积</translation>
    </message>
    <message>
        <source>add an equality to the join&apos;s condition</source>
        <translation>请给 Join 条件加上等值判断</translation>
    </message>
    <message>
        <source>rows of one key</source>
        <translation>单个 key 的行数</translation>
    </message>
    <message>
        <source>sort-merge join buffering {}</source>
        <translation>缓冲 {0} 的 Sort Merge Join</translation>
    </message>
    <message>
        <source>by {}</source>
        <translation>按 {0}</translation>
    </message>
    <message>
        <source>by ranges of {}</source>
        <translation>按 {0} 的范围</translation>
    </message>
    <message>
        <source>to one task</source>
        <translation>到单个 Task</translation>
    </message>
    <message>
        <source>{} join(s)</source>
        <translation>{0} 个 Join</translation>
    </message>
    <message>
        <source>join {}</source>
        <translation>Join {0}</translation>
    </message>
    <message>
        <source>read {}</source>
        <translation>读取 {0}</translation>
    </message>
    <message>
        <source>shuffle {}</source>
        <translation>Shuffle {0}</translation>
    </message>
    <message>
        <source>Subquery</source>
        <translation>Subquery</translation>
    </message>
    <message>
        <source>sample {}</source>
        <translation>采样 {0}</translation>
    </message>
    <message>
        <source>of these</source>
        <translation>项</translation>
    </message>
    <message>
        <source>{} out</source>
        <translation>输出 {0}</translation>
    </message>
    <message>
        <source>{} shuffled</source>
        <translation>Shuffle {0}</translation>
    </message>
    <message>
        <source>{} core-hours</source>
        <translation>{0} 核时</translation>
    </message>
    <message>
        <source>Try:</source>
        <translation>试试：</translation>
    </message>
    <message>
        <source>The log measured {}. A replay with no changes takes {} ({}%).</source>
        <translation>日志实测为 {0}。不做修改的回放耗时 {1}（{2}%）。</translation>
    </message>
    <message>
        <source>Fit:</source>
        <translation>拟合：</translation>
    </message>
    <message>
        <source>The logged run took {}.</source>
        <translation>日志中的运行用了 {0}。</translation>
    </message>
    <message>
        <source>Why</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Why: {}</source>
        <translation>原因：{0}</translation>
    </message>
    <message>
        <source>No planning decisions were recorded for this query.</source>
        <translation>该查询没有记录任何计划决策。</translation>
    </message>
    <message>
        <source>Stages</source>
        <translation>Stage</translation>
    </message>
    <message>
        <source>Query {}</source>
        <translation>查询 {0}</translation>
    </message>
    <message>
        <source>Cause:</source>
        <translation>原因：</translation>
    </message>
    <message>
        <source>Also:</source>
        <translation>另外：</translation>
    </message>
    <message>
        <source>Fix:</source>
        <translation>修复：</translation>
    </message>
    <message>
        <source>Next:</source>
        <translation>下一步：</translation>
    </message>
    <message>
        <source>Time:</source>
        <translation>时间：</translation>
    </message>
    <message>
        <source>Load report</source>
        <translation>加载报告</translation>
    </message>
    <message>
        <source>Stages outside SQL queries</source>
        <translation>SQL 查询之外的 Stage</translation>
    </message>
    <message>
        <source>Assumed</source>
        <translation>假设</translation>
    </message>
    <message>
        <source>… and {} more {}; the full answer shows them</source>
        <translation>…另有 {0} 个（{1}），见完整结论</translation>
    </message>
    <message>
        <source>part of {}: {}</source>
        <translation>{0} 的一部分：{1}</translation>
    </message>
    <message>
        <source>Queries, slowest first</source>
        <translation>查询（最慢的在前）</translation>
    </message>
    <message>
        <source>true size</source>
        <translation>真实大小</translation>
    </message>
    <message>
        <source>Spark&apos;s estimate</source>
        <translation>Spark 的估计</translation>
    </message>
    <message>
        <source>Plan</source>
        <translation>执行计划</translation>
    </message>
    <message>
        <source>Initial plan</source>
        <translation>初始计划</translation>
    </message>
    <message>
        <source>set by</source>
        <translation>配置项</translation>
    </message>
    <message>
        <source>Limits</source>
        <translation>上限</translation>
    </message>
    <message>
        <source>with more headroom</source>
        <translation>余量更大</translation>
    </message>
    <message>
        <source>driver peak</source>
        <translation>Driver 峰值</translation>
    </message>
    <message>
        <source>each executor</source>
        <translation>每个 Executor</translation>
    </message>
    <message>
        <source>Broadcasts</source>
        <translation>广播</translation>
    </message>
    <message>
        <source>that are smaller</source>
        <translation>更小</translation>
    </message>
    <message>
        <source>hot keys</source>
        <translation>热点 key</translation>
    </message>
    <message>
        <source>* on the critical path</source>
        <translation>* 位于关键路径</translation>
    </message>
    <message>
        <source>? the log lacks some of its tasks</source>
        <translation>? 日志缺少它的部分 Task</translation>
    </message>
    <message>
        <source>that are shorter</source>
        <translation>耗时更短</translation>
    </message>
    <message>
        <source>Kubernetes</source>
        <translation>Kubernetes</translation>
    </message>
    <message>
        <source>YARN or Kubernetes</source>
        <translation>YARN 或 Kubernetes</translation>
    </message>
    <message>
        <source>{} of heap</source>
        <translation>堆 {0}</translation>
    </message>
    <message>
        <source>{}, {} off the heap</source>
        <translation>{0}，堆外 {1}</translation>
    </message>
    <message>
        <source>{}, {} for Python</source>
        <translation>{0}，Python {1}</translation>
    </message>
    <message>
        <source>{} and {} of overhead</source>
        <translation>{0}，overhead {1}</translation>
    </message>
    <message>
        <source>The optimizer rules that {} adds to Spark are not modelled.</source>
        <translation>{0} 在 Spark 之上增加的优化规则未建模。</translation>
    </message>
    <message>
        <source>These defaults of the platform were used: {}.</source>
        <translation>使用了平台的以下默认值：{0}。</translation>
    </message>
    <message>
        <source>The platform sizes executors by the machine type, so set spark.executor.memory and spark.executor.cores.</source>
        <translation>平台按机型决定 Executor 的规格，所以请设置 spark.executor.memory 和 spark.executor.cores。</translation>
    </message>
    <message>
        <source>The cluster is assumed to have room for {}; set {} to change that.</source>
        <translation>假定集群能容纳 {0}；可通过 {1} 修改。</translation>
    </message>
    <message>
        <source>join aggregate</source>
        <translation>join aggregate</translation>
    </message>
    <message>
        <source>join aggregate window</source>
        <translation>join aggregate window</translation>
    </message>
    <message>
        <source>repartition coalesce</source>
        <translation>repartition coalesce</translation>
    </message>
    <message>
        <source>task time</source>
        <translation>Task 时间</translation>
    </message>
    <message>
        <source>longest task</source>
        <translation>最长 Task</translation>
    </message>
    <message>
        <source>A ends with {} and B with {}</source>
        <translation>A 的结果是 {0}，B 的结果是 {1}</translation>
    </message>
    <message>
        <source>The total time of one run is not known</source>
        <translation>其中一次运行的总耗时未知</translation>
    </message>
    <message>
        <source>{} instead of {}</source>
        <translation>{0}，而不是 {1}</translation>
    </message>
    <message>
        <source>{}, for {} instead of {}</source>
        <translation>{0}，花费 {1}（原为 {2}）</translation>
    </message>
    <message>
        <source>B takes about as long as A: {}</source>
        <translation>B 与 A 耗时相当：{0}</translation>
    </message>
    <message>
        <source>B takes {} as long as A: {}</source>
        <translation>B 的耗时是 A 的 {0}：{1}</translation>
    </message>
    <message>
        <source>B is {} as fast as A: {}</source>
        <translation>B 的速度是 A 的 {0}：{1}</translation>
    </message>
    <message>
        <source>Changed:</source>
        <translation>变化：</translation>
    </message>
    <message>
        <source>not set</source>
        <translation>未设置</translation>
    </message>
    <message>
        <source>Conf</source>
        <translation>配置</translation>
    </message>
    <message>
        <source>time in A</source>
        <translation>A 的耗时</translation>
    </message>
    <message>
        <source>in B</source>
        <translation>B</translation>
    </message>
    <message>
        <source>Queries, matched by plan shape</source>
        <translation>查询（按计划形状配对）</translation>
    </message>
    <message>
        <source>{}, skew split</source>
        <translation>{0}，已拆分倾斜</translation>
    </message>
    <message>
        <source>rows in A</source>
        <translation>A 的行数</translation>
    </message>
    <message>
        <source>Joins</source>
        <translation>Join</translation>
    </message>
    <message>
        <source>Query {} of A against query {} of B</source>
        <translation>A 的查询 {0} 对比 B 的查询 {1}</translation>
    </message>
    <message>
        <source>Their plans have little in common.</source>
        <translation>两者的计划差别很大。</translation>
    </message>
    <message>
        <source>In A:</source>
        <translation>A：</translation>
    </message>
    <message>
        <source>In B:</source>
        <translation>B：</translation>
    </message>
    <message>
        <source>Two runs</source>
        <translation>两次运行</translation>
    </message>
    <message>
        <source>Caveats</source>
        <translation>注意事项</translation>
    </message>
    <message>
        <source>Aggregate</source>
        <translation>Aggregate</translation>
    </message>
    <message>
        <source>Union</source>
        <translation>Union</translation>
    </message>
    <message>
        <source>Expand</source>
        <translation>Expand</translation>
    </message>
    <message>
        <source>Limit</source>
        <translation>上限</translation>
    </message>
    <message>
        <source>Insert</source>
        <translation>Insert</translation>
    </message>
    <message>
        <source>Write</source>
        <translation>Write</translation>
    </message>
    <message>
        <source>Python</source>
        <translation>Python</translation>
    </message>
    <message>
        <source>&lt;join {}</source>
        <translation>&lt;join {}</translation>
    </message>
    <message>
        <source>{} {} from {} to {}.</source>
        <translation>{0} 从 {2} {1} 到 {3}。</translation>
    </message>
    <message>
        <source>Input</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Skew (the longest task&apos;s time divided by its stage&apos;s median)</source>
        <translation>倾斜度（最长 Task 耗时除以所在 Stage 的中位数）</translation>
    </message>
    <message>
        <source>Spill</source>
        <translation>溢写</translation>
    </message>
    <message>
        <source>Shuffle</source>
        <translation>Shuffle</translation>
    </message>
    <message>
        <source>The number of tasks</source>
        <translation>Task 数</translation>
    </message>
    <message>
        <source>The data and the plans are similar, but task time</source>
        <translation>数据和计划相近，但 Task 时间</translation>
    </message>
    <message>
        <source>{} went from {} to {}.</source>
        <translation>{0} 从 {1} 变为 {2}。</translation>
    </message>
    <message>
        <source>AQE splits the skew of {} only in {}.</source>
        <translation>AQE 只在 {1} 中拆分了 {0} 的倾斜。</translation>
    </message>
    <message>
        <source>The output rows of {}</source>
        <translation>{0} 的输出行数</translation>
    </message>
    <message>
        <source>The outcome went from {} to {}.</source>
        <translation>结果从 {0} 变为 {1}。</translation>
    </message>
    <message>
        <source>Only {} has {}.</source>
        <translation>只有 {0} 含有 {1}。</translation>
    </message>
    <message>
        <source>The cluster&apos;s cores</source>
        <translation>集群核数</translation>
    </message>
    <message>
        <source>Spark went from {} to {}.</source>
        <translation>Spark 从 {0} 变为 {1}。</translation>
    </message>
    <message>
        <source>{}, build {}</source>
        <translation>{0}，构建侧 {1}</translation>
    </message>
    <message>
        <source>{} shuffle(s)</source>
        <translation>{0} 次 Shuffle</translation>
    </message>
    <message>
        <source>{} broadcast(s)</source>
        <translation>{0} 次广播</translation>
    </message>
    <message>
        <source>the same</source>
        <translation>相同</translation>
    </message>
    <message>
        <source>no such query ran</source>
        <translation>没有运行这样的查询</translation>
    </message>
    <message>
        <source>{} (tolerance {})</source>
        <translation>{0}（容差 {1}）</translation>
    </message>
    <message>
        <source>The prediction agrees with {}</source>
        <translation>预测与 {0} 一致</translation>
    </message>
    <message>
        <source>The prediction differs from {} in {}</source>
        <translation>预测与 {0} 有 {1} 不一致</translation>
    </message>
    <message>
        <source>{} figure(s)</source>
        <translation>{0} 项指标</translation>
    </message>
    <message>
        <source>Figure</source>
        <translation>指标</translation>
    </message>
    <message>
        <source>Of</source>
        <translation>对象</translation>
    </message>
    <message>
        <source>Predicted</source>
        <translation>预测</translation>
    </message>
    <message>
        <source>Actual</source>
        <translation>实际</translation>
    </message>
    <message>
        <source>Error</source>
        <translation>误差</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>说明</translation>
    </message>
    <message>
        <source>Project</source>
        <translation>Project</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>过滤</translation>
    </message>
    <message>
        <source>skew split</source>
        <translation>拆分倾斜</translation>
    </message>
    <message>
        <source>was {}</source>
        <translation>原为 {0}</translation>
    </message>
    <message>
        <source>{} listing files</source>
        <translation>列举文件 {0}</translation>
    </message>
    <message>
        <source>{} planning</source>
        <translation>生成计划 {0}</translation>
    </message>
    <message>
        <source>{} committing files</source>
        <translation>提交文件 {0}</translation>
    </message>
    <message>
        <source>{} building broadcasts</source>
        <translation>构建广播 {0}</translation>
    </message>
    <message>
        <source>{} taking results</source>
        <translation>接收结果 {0}</translation>
    </message>
    <message>
        <source>{} in catalog commands</source>
        <translation>Catalog 命令 {0}</translation>
    </message>
    <message>
        <source>{} waiting for the first executor</source>
        <translation>等待第一个 Executor {0}</translation>
    </message>
    <message>
        <source>{} idle or in your own code</source>
        <translation>空闲或运行你的代码 {0}</translation>
    </message>
    <message>
        <source>{} in your own code</source>
        <translation>运行你的代码 {0}</translation>
    </message>
    <message>
        <source>{} in stages</source>
        <translation>运行 Stage {0}</translation>
    </message>
    <message>
        <source>{}. No cause stands out in the stages, which leaves {} unexplained.</source>
        <translation>{0}。各 Stage 中没有明显的原因，有 {1} 无法解释。</translation>
    </message>
    <message>
        <source>{}. The causes explain {} of the stages&apos; time, which leaves {} of the run unexplained.</source>
        <translation>{0}。这些原因解释了 Stage 时间中的 {1}，整个运行还有 {2} 无法解释。</translation>
    </message>
    <message>
        <source>The input gives no size for {}, so what depends on that is left out.</source>
        <translation>输入没有给出 {0} 的大小，依赖它的内容已略去。</translation>
    </message>
    <message>
        <source>Give a statistics file: a scenario that describes those tables or points to them.</source>
        <translation>请提供统计文件：一个描述或指向这些表的场景。</translation>
    </message>
    <message>
        <source>{}: task results exceed spark.driver.maxResultSize</source>
        <translation>{0}：Task 结果超过 spark.driver.maxResultSize</translation>
    </message>
    <message>
        <source>{}: a table is too large to broadcast</source>
        <translation>{0}：表太大，无法广播</translation>
    </message>
    <message>
        <source>{}: a broadcast times out</source>
        <translation>{0}：广播超时</translation>
    </message>
    <message>
        <source>{}: the driver runs out of memory</source>
        <translation>{0}：Driver 内存溢出</translation>
    </message>
    <message>
        <source>{}: an executor runs out of memory</source>
        <translation>{0}：Executor 内存溢出</translation>
    </message>
    <message>
        <source>{} the limit</source>
        <translation>上限的 {0}</translation>
    </message>
    <message>
        <source>{} over</source>
        <translation>超出 {0}</translation>
    </message>
    <message>
        <source>{} free</source>
        <translation>剩余 {0}</translation>
    </message>
    <message>
        <source>Executed in process</source>
        <translation>进程内执行</translation>
    </message>
    <message>
        <source>Measured from the log</source>
        <translation>日志实测</translation>
    </message>
    <message>
        <source>Replayed</source>
        <translation>回放</translation>
    </message>
    <message>
        <source>Read from the text</source>
        <translation>读自文本</translation>
    </message>
    <message>
        <source>Spark {}</source>
        <translation>Spark {}</translation>
    </message>
    <message>
        <source>{} core(s)</source>
        <translation>{0} 核</translation>
    </message>
    <message>
        <source>Incomplete: the log ends before the query does</source>
        <translation>不完整：日志在查询结束前就中断了</translation>
    </message>
    <message>
        <source>Fails</source>
        <translation>将会失败</translation>
    </message>
    <message>
        <source>Failed after {}</source>
        <translation>运行 {0} 后失败</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>The outcome is not known</source>
        <translation>结果未知</translation>
    </message>
    <message>
        <source>Succeeded</source>
        <translation>运行成功</translation>
    </message>
    <message>
        <source>May succeed</source>
        <translation>可能成功</translation>
    </message>
    <message>
        <source>Succeeds</source>
        <translation>可以成功</translation>
    </message>
    <message>
        <source>{} in about {}</source>
        <translation>{0}，耗时约 {1}</translation>
    </message>
    <message>
        <source>The application&apos;s length is not known</source>
        <translation>应用的时长未知</translation>
    </message>
    <message>
        <source>{} takes about {}</source>
        <translation>{0} 耗时约 {1}</translation>
    </message>
    <message>
        <source>{} took {}</source>
        <translation>{0} 耗时 {1}</translation>
    </message>
    <message>
        <source>The application</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>The run</source>
        <translation>本次运行</translation>
    </message>
    <message>
        <source>{}; no SQL queries</source>
        <translation>{0}；没有 SQL 查询</translation>
    </message>
    <message>
        <source>{}; 1 query</source>
        <translation>{0}；1 个查询</translation>
    </message>
    <message>
        <source>{}; {} queries</source>
        <translation>{0}；{1} 个查询</translation>
    </message>
    <message>
        <source>{}, {} failed</source>
        <translation>{0}，{1} 个失败</translation>
    </message>
    <message>
        <source>{}, {} incomplete</source>
        <translation>{0}，{1} 个不完整</translation>
    </message>
    <message>
        <source>{} written</source>
        <translation>写出 {0}</translation>
    </message>
    <message>
        <source>Under ANSI mode Spark stops at a value of the data: {}.</source>
        <translation>在 ANSI 模式下，Spark 遇到数据中的某个值会报错停止：{0}。</translation>
    </message>
    <message>
        <source>Filter such values out first, use try_cast or another try_ function, or set spark.sql.ansi.enabled=false to get nulls for bad values and let numbers overflow.</source>
        <translation>请先过滤掉这类值，或使用 try_cast 等 try_函数，或设置 spark.sql.ansi.enabled=false，让非法值变为 null 并允许数值溢出。</translation>
    </message>
    <message>
        <source>{}, where {} is {}</source>
        <translation>{0}，其中 {1} 为 {2}</translation>
    </message>
    <message>
        <source>A subquery that must give one value gives {}, so Spark stops with SCALAR_SUBQUERY_TOO_MANY_ROWS.</source>
        <translation>标量子查询返回了 {0}，Spark 会以 SCALAR_SUBQUERY_TOO_MANY_ROWS 报错停止。</translation>
    </message>
    <message>
        <source>Aggregate in the subquery, as with max(), or use IN or a join.</source>
        <translation>请在子查询中聚合（如 max()），或改用 IN 或 Join。</translation>
    </message>
    <message>
        <source>several rows for one key</source>
        <translation>同一个 key 的多行</translation>
    </message>
    <message>
        <source>Write the subquery&apos;s value in its place.</source>
        <translation>请直接写出子查询的值。</translation>
    </message>
    <message>
        <source>how many rows of {} have no match in {}</source>
        <translation>{0} 有多少行在 {1} 中没有匹配</translation>
    </message>
    <message>
        <source>Measure how many of the keys match with `joinscope profile`.</source>
        <translation>请打开数据文件，实测有多少 key 能匹配。</translation>
    </message>
    <message>
        <source>how long the values of {} are</source>
        <translation>{0} 的值有多长</translation>
    </message>
    <message>
        <source>{} byte(s)</source>
        <translation>{0} 字节</translation>
    </message>
    <message>
        <source>`joinscope profile`.</source>
        <translation>`joinscope profile`.</translation>
    </message>
    <message>
        <source>almost none</source>
        <translation>几乎没有</translation>
    </message>
    <message>
        <source>Under ANSI mode Spark stops when a sum outgrows its type: {} adds up {} of about {} each, and {} holds {}.</source>
        <translation>在 ANSI 模式下，求和超出类型范围时 Spark 会报错停止：{0} 要累加 {1}，每个约 {2}，而 {3} 最多容纳 {4}。</translation>
    </message>
    <message>
        <source>{} value(s)</source>
        <translation>{0} 个值</translation>
    </message>
    <message>
        <source>Cast the values to double or to a wider decimal before the sum, or use try_sum.</source>
        <translation>求和之前请把值转为 double 或更宽的 decimal，或使用 try_sum。</translation>
    </message>
    <message>
        <source>The query stops itself at a row that reaches raise_error or fails assert_true, in {}.</source>
        <translation>有一行触发了 raise_error 或未通过 assert_true，查询在 {0} 中自行停止。</translation>
    </message>
    <message>
        <source>Correct the data, or filter such rows out first.</source>
        <translation>请修正数据，或先过滤掉这类行。</translation>
    </message>
    <message>
        <source>Measure how these columns go together with `joinscope profile`.</source>
        <translation>请打开数据文件，实测这些列的相关性。</translation>
    </message>
    <message>
        <source>how many rows pass {}</source>
        <translation>有多少行满足 {0}</translation>
    </message>
    <message>
        <source>local disk</source>
        <translation>本地磁盘</translation>
    </message>
    <message>
        <source>The {} bandwidth is assumed to be {} GB/s for {}, and it decides {} of the time. To give your own figure, set hardware.{} in a calibration file.</source>
        <translation>假定 {2} 的 {0} 带宽为 {1} GB/s，它决定了 {3} 的耗时。要使用自己的数值，请在校准文件中设置 hardware.{4}。</translation>
    </message>
    <message>
        <source>each machine</source>
        <translation>每台机器</translation>
    </message>
    <message>
        <source>the whole cluster</source>
        <translation>整个集群</translation>
    </message>
    <message>
        <source>{} is not set, so the default of {}, {}, is assumed. It decides {}.</source>
        <translation>未设置 {0}，因此假定为 {1} 的默认值 {2}。它决定了 {3}。</translation>
    </message>
    <message>
        <source>{} is not set, so Spark&apos;s default of {} is assumed. It decides {}, and many platforms set another value.</source>
        <translation>未设置 {0}，因此假定为 Spark 的默认值 {1}。它决定了 {2}，而很多平台会设成别的值。</translation>
    </message>
    <message>
        <source>this failure</source>
        <translation>这次失败</translation>
    </message>
    <message>
        <source>the time</source>
        <translation>耗时</translation>
    </message>
    <message>
        <source>Each executor needs {} of local disk space for shuffle files and spills</source>
        <translation>每个 Executor 需要 {0} 的本地磁盘空间存放 Shuffle 文件和溢写数据</translation>
    </message>
    <message>
        <source>Set {} to the disk space of one executor.</source>
        <translation>请把 {0} 设为单个 Executor 的磁盘空间。</translation>
    </message>
    <message>
        <source>{}, which very few machines have.</source>
        <translation>{0}，很少有机器能满足。</translation>
    </message>
    <message>
        <source>{}, and disk space is not checked.</source>
        <translation>{0}，这里未检查磁盘空间。</translation>
    </message>
    <message>
        <source>host {}</source>
        <translation>主机 {0}</translation>
    </message>
    <message>
        <source>Lost executors take the output of {} with them, which must run again.</source>
        <translation>丢失的 Executor 带走了 {0} 的输出，它们必须重跑。</translation>
    </message>
    <message>
        <source>Check whether the cluster has an external shuffle service, which keeps those files.</source>
        <translation>请检查集群是否有 External Shuffle Service，它能保住这些文件。</translation>
    </message>
    <message>
        <source>The run has {}.</source>
        <translation>本次运行有 {0}。</translation>
    </message>
    <message>
        <source>failed attempt</source>
        <translation>失败的尝试</translation>
    </message>
    <message>
        <source>Speculation copies {}.</source>
        <translation>推测执行复制了 {0}。</translation>
    </message>
    <message>
        <source>slow task</source>
        <translation>慢 Task</translation>
    </message>
    <message>
        <source>the spark-submit line names this file; give a copy of it as a properties file</source>
        <translation>spark-submit 命令行引用了这个文件；请以 properties 文件的形式提供一份副本</translation>
    </message>
    <message>
        <source>pasted text</source>
        <translation>粘贴的文本</translation>
    </message>
    <message>
        <source>Skew: {}</source>
        <translation>倾斜：{0}</translation>
    </message>
    <message>
        <source>remove every hint</source>
        <translation>去掉所有提示</translation>
    </message>
    <message>
        <source>Broadcast threshold</source>
        <translation>广播阈值</translation>
    </message>
    <message>
        <source>Shuffle partitions</source>
        <translation>Shuffle 分区数</translation>
    </message>
    <message>
        <source>Total cores</source>
        <translation>总核数</translation>
    </message>
    <message>
        <source>Executors</source>
        <translation>Executor 数</translation>
    </message>
    <message>
        <source>Cores per executor</source>
        <translation>每个 Executor 的核数</translation>
    </message>
    <message>
        <source>Executor memory</source>
        <translation>Executor 内存</translation>
    </message>
    <message>
        <source>Driver memory</source>
        <translation>Driver 内存</translation>
    </message>
    <message>
        <source>Data size</source>
        <translation>数据量</translation>
    </message>
    <message>
        <source>Adaptive execution (AQE)</source>
        <translation>自适应执行（AQE）</translation>
    </message>
    <message>
        <source>Split skewed partitions</source>
        <translation>拆分倾斜分区</translation>
    </message>
    <message>
        <source>Merge small partitions</source>
        <translation>合并小分区</translation>
    </message>
    <message>
        <source>Prefer sort-merge join</source>
        <translation>优先 Sort Merge Join</translation>
    </message>
    <message>
        <source>Hint</source>
        <translation>提示</translation>
    </message>
    <message>
        <source>Rewrite</source>
        <translation>改写</translation>
    </message>
    <message>
        <source>{} (skew split)</source>
        <translation>{0}（已拆分倾斜）</translation>
    </message>
    <message>
        <source>Added {} to the scenario.</source>
        <translation>已把 {0} 加入场景。</translation>
    </message>
    <message>
        <source>{} setting(s)</source>
        <translation>{0} 项配置</translation>
    </message>
    <message>
        <source>Applied {}.</source>
        <translation>已应用 {0}。</translation>
    </message>
    <message>
        <source>The text was added to the pasted plan. The Editor has the whole text.</source>
        <translation>文本已追加到粘贴的计划中。完整文本见“编辑器”。</translation>
    </message>
    <message>
        <source>A scenario was made from the pasted text.</source>
        <translation>已根据粘贴的文本生成场景。</translation>
    </message>
    <message>
        <source>The pasted text is open in the Editor.</source>
        <translation>粘贴的文本已在“编辑器”中打开。</translation>
    </message>
    <message>
        <source>joinscope explain {}</source>
        <translation>joinscope explain {}</translation>
    </message>
    <message>
        <source>joinscope inspect {}</source>
        <translation>joinscope inspect {}</translation>
    </message>
    <message>
        <source>The scenario gives statistics, not data. So joinscope assumes that columns are independent, that text compresses to about half, and that in a join every key of the side with fewer keys has a match. `joinscope profile` measures these.</source>
        <translation>场景给出的是统计信息而不是数据。因此 joinscope 假定各列相互独立、文本约压缩到一半，且 Join 中 key 较少一侧的每个 key 都有匹配。打开数据文件即可实测这些值。</translation>
    </message>
    <message>
        <source>Times use the built-in cost coefficients. A new JVM adds a second or two, which joinscope.cluster.coldStart includes. `joinscope calibrate` fits the coefficients to your own cluster&apos;s logs, and narrows the range.</source>
        <translation>耗时使用内置的成本系数。新启动的 JVM 会多花一两秒，joinscope.cluster.coldStart 可把它计入。从“文件”菜单加载按你自己集群拟合的系数，可以缩小范围。</translation>
    </message>
    <message>
        <source>About {} of {} have {} matches in the source. Delta and Iceberg fail a MERGE in which several rows of the source would change one row.</source>
        <translation>{1} 中约有 {0} 在源表里共匹配到 {2} 行。如果源表的多行要修改同一行，Delta 和 Iceberg 会让 MERGE 失败。</translation>
    </message>
    <message>
        <source>Keep one row of the source for each key, such as the latest by row_number(). If it has only one already, state that its key is unique.</source>
        <translation>源表的每个 key 只保留一行，例如用 row_number() 取最新的一行。如果本来就只有一行，请声明该 key 唯一。</translation>
    </message>
    <message>
        <source>{} (touched files)</source>
        <translation>{0}（涉及的文件）</translation>
    </message>
    <message>
        <source>{}: find the files to change</source>
        <translation>{0}：查找要修改的文件</translation>
    </message>
    <message>
        <source>{}: write the new files</source>
        <translation>{0}：写出新文件</translation>
    </message>
    <message>
        <source>The statistics do not say whether such rows reach that operator.</source>
        <translation>统计信息没有说明这类行是否会到达该算子。</translation>
    </message>
    <message>
        <source>To find out, use `joinscope run` on the data.</source>
        <translation>要确认这一点，请在“验证”页运行。</translation>
    </message>
    <message>
        <source>the query fails</source>
        <translation>查询会失败</translation>
    </message>
    <message>
        <source>the {} exceeds the limit on {}</source>
        <translation>{0} 会超出 {1} 的上限</translation>
    </message>
    <message>
        <source>The statistics do not say {}. The prediction assumes {}. With {}, {}.</source>
        <translation>统计信息没有说明 {0}。预测假定为 {1}。如果是 {2}，{3}。</translation>
    </message>
    <message>
        <source>{} and the worst case of the other guesses</source>
        <translation>{0}，且其他猜测都取最坏情况</translation>
    </message>
    <message>
        <source>The statistics do not say {}, so the prediction assumes {}. {}</source>
        <translation>统计信息没有说明 {0}，所以预测假定为 {1}。{2}</translation>
    </message>
    <message>
        <source>No fix was tried, because the log is large. `joinscope explain` tries them.</source>
        <translation>日志太大，没有尝试修复方案。“调优”页会尝试。</translation>
    </message>
    <message>
        <source>No change to the whole job was tried, because it has so many queries. `joinscope explain` tries them.</source>
        <translation>作业的查询太多，因此没有尝试针对整个作业的修改。“调优”页会尝试。</translation>
    </message>
    <message>
        <source>reading logs</source>
        <translation>正在读取日志</translation>
    </message>
    <message>
        <source>it is also not a scenario, the output of explain(), or a Spark error</source>
        <translation>它也不是场景、explain() 的输出或 Spark 报错</translation>
    </message>
    <message>
        <source>for an error, copy the whole exception with its &quot;Caused by&quot; lines; {}</source>
        <translation>如果是报错，请复制包含“Caused by”各行的完整异常；{0}</translation>
    </message>
    <message>
        <source>{}: {} against {}</source>
        <translation>{0}：{1} 对 {2}</translation>
    </message>
    <message>
        <source>Computing the lesson</source>
        <translation>正在计算课程</translation>
    </message>
    <message>
        <source>Each task gives a row the partition whose range of keys holds its key.</source>
        <translation>每个 Task 按 key 所在的范围，为每一行选定分区。</translation>
    </message>
    <message>
        <source>Each task deals its rows out to the partitions in turn, whatever their keys.</source>
        <translation>每个 Task 不看 key，把行轮流分给各个分区。</translation>
    </message>
    <message>
        <source>Every row is bound for the same, single partition.</source>
        <translation>所有行都进入同一个分区。</translation>
    </message>
    <message>
        <source>Each row of {} gets the number of a partition: hash({}) mod {}. Equal values get equal numbers.</source>
        <translation>为 {0} 的每一行算出分区号：hash({1}) mod {2}。值相同，分区号就相同。</translation>
    </message>
    <message>
        <source>Partition {}, part {}</source>
        <translation>分区 {0} 的第 {1} 块</translation>
    </message>
    <message>
        <source>Partition {}</source>
        <translation>分区 {0}</translation>
    </message>
    <message>
        <source>Partitions {} to {}</source>
        <translation>分区 {0} 至 {1}</translation>
    </message>
    <message>
        <source>Hash the keys</source>
        <translation>对 key 求哈希</translation>
    </message>
    <message>
        <source>Choose partitions</source>
        <translation>选择分区</translation>
    </message>
    <message>
        <source>AQE changes the join</source>
        <translation>AQE 改变 Join 策略</translation>
    </message>
    <message>
        <source>One side, {}, is already partitioned by this key, so it stays. Only {} is shuffled: {}.</source>
        <translation>{0} 这一侧已经按这个 key 分区，所以留在原地。只有 {1} 需要 Shuffle：{2}。</translation>
    </message>
    <message>
        <source>Nulls pile up</source>
        <translation>null 堆积</translation>
    </message>
    <message>
        <source>Null has a hash like any other key, so all {} null rows of {} land in one task, where they match nothing. No other task gets more than {} of that table&apos;s rows.</source>
        <translation>null 和其他 key 一样有哈希值，所以 {1} 的 {0} 行 null 全都落到一个 Task 上，却什么也匹配不到。其他 Task 最多只有该表的 {2} 行。</translation>
    </message>
    <message>
        <source>One key fills a task</source>
        <translation>一个 key 塞满一个 Task</translation>
    </message>
    <message>
        <source>All {} rows of {} with key {} land in one task, and no other task gets more than {} of that table&apos;s rows. Left as it is, it holds up the whole stage.</source>
        <translation>{1} 中 key 为 {2} 的 {0} 行全都落到一个 Task 上，其他 Task 最多只有该表的 {3} 行。放着不管，它会拖住整个 Stage。</translation>
    </message>
    <message>
        <source>AQE splits</source>
        <translation>AQE 拆分</translation>
    </message>
    <message>
        <source>AQE merges</source>
        <translation>AQE 合并</translation>
    </message>
    <message>
        <source>Small neighbouring partitions are not worth a task each, so AQE has one task read several.</source>
        <translation>相邻的小分区不值得各占一个 Task，所以 AQE 让一个 Task 读取多个分区。</translation>
    </message>
    <message>
        <source>Executor {}</source>
        <translation>Executor {0}</translation>
    </message>
    <message>
        <source>Driver</source>
        <translation>Driver</translation>
    </message>
    <message>
        <source>Collect</source>
        <translation>收集</translation>
    </message>
    <message>
        <source>The tasks that read {} send its {} to the driver. The rows of {} stay on their executors.</source>
        <translation>读取 {0} 的 Task 把它的 {1} 发给 Driver。{2} 的行留在各自的 Executor 上。</translation>
    </message>
    <message>
        <source>Build a hash table</source>
        <translation>构建哈希表</translation>
    </message>
    <message>
        <source>The driver builds a hash table in its own memory. It finds the rows of a key in one step.</source>
        <translation>Driver 在自己的内存里构建哈希表，用它一步就能找到某个 key 的行。</translation>
    </message>
    <message>
        <source>Reuse the broadcast</source>
        <translation>复用广播</translation>
    </message>
    <message>
        <source>Broadcast</source>
        <translation>广播</translation>
    </message>
    <message>
        <source>Line up</source>
        <translation>对齐</translation>
    </message>
    <message>
        <source>Both {} and {} are already divided by the same hash of the key. One task reads the same part of each, and nothing is shuffled.</source>
        <translation>{0} 和 {1} 已经按 key 的同一种哈希划分好了。一个 Task 读取两者的同一部分，不需要 Shuffle。</translation>
    </message>
    <message>
        <source>Build hash tables</source>
        <translation>构建哈希表</translation>
    </message>
    <message>
        <source>Each task builds a hash table of its partition of {}, which must fit in its memory. The rows of {} are not sorted.</source>
        <translation>每个 Task 用自己那个分区的 {0} 构建哈希表，它必须能放进内存。{1} 的行不需要排序。</translation>
    </message>
    <message>
        <source>Each task sorts both of its inputs by the key, so that equal keys lie together.</source>
        <translation>每个 Task 把两侧输入都按 key 排序，使相同的 key 挨在一起。</translation>
    </message>
    <message>
        <source>Join</source>
        <translation>Join</translation>
    </message>
    <message>
        <source>The tasks test the condition on {} pairs of rows in all, and put out {}.</source>
        <translation>各 Task 总共比较了 {0} 次，输出 {1}。</translation>
    </message>
    <message>
        <source>Each task merges its two sorted lists in one pass, which gives {} in all.</source>
        <translation>每个 Task 一趟归并两个有序列表，总共得到 {0}。</translation>
    </message>
    <message>
        <source>Each task looks up every one of its rows in the hash table, which gives {} in all.</source>
        <translation>每个 Task 拿自己的每一行去查哈希表，总共得到 {0}。</translation>
    </message>
    <message>
        <source>Every row is tested against every row of the other side, which gives {}.</source>
        <translation>每一行都与另一侧的每一行比较，得到 {0}。</translation>
    </message>
    <message>
        <source>Two cursors</source>
        <translation>两个游标</translation>
    </message>
    <message>
        <source>Follow one task. It puts a cursor on the first row of each sorted list.</source>
        <translation>跟着一个 Task 看。它在每个有序列表的第一行放一个游标。</translation>
    </message>
    <message>
        <source>Merge</source>
        <translation>归并</translation>
    </message>
    <message>
        <source>Both cursors are on key {}. Its rows are paired, which puts out {}, and both cursors move on.</source>
        <translation>两个游标都指向 key {0}。这些行两两配对，输出 {1}，然后两个游标一起前进。</translation>
    </message>
    <message>
        <source>Key {} comes before key {}, so it has no match. Only the cursor on {} moves on.</source>
        <translation>key {0} 排在 key {1} 之前，所以没有匹配。只有 {2} 的游标前进。</translation>
    </message>
    <message>
        <source>Compare with every row</source>
        <translation>与每一行比较</translation>
    </message>
    <message>
        <source>There is no key to look up, so this row is tested against all {} rows of {}, and puts out {}. Tests so far: {}.</source>
        <translation>没有 key 可查，所以这一行要与 {1} 的全部 {0} 行比较，输出 {2}。累计比较 {3} 次。</translation>
    </message>
    <message>
        <source>Probe</source>
        <translation>探测</translation>
    </message>
    <message>
        <source>This row looks up key {}, and the hash table does not have it.</source>
        <translation>这一行查找 key {0}，哈希表里没有。</translation>
    </message>
    <message>
        <source>This row looks up key {} and finds {}. It is tested against no others, and puts out {}. Tests so far: {}.</source>
        <translation>这一行查找 key {0}，找到 {1}。它不必与其他行比较，输出 {2}。累计比较 {3} 次。</translation>
    </message>
    <message>
        <source>This row looks up key {} in the hash table, and puts out {}. It looks at no other key.</source>
        <translation>这一行在哈希表中查找 key {0}，输出 {1}。其他 key 一概不看。</translation>
    </message>
    <message>
        <source>The filter isnotnull drops the null keys before they travel, since they cannot match: {} loses {}.</source>
        <translation>null key 匹配不到任何行，所以过滤条件 isnotnull 在传输之前就丢弃了它们：{0} 少了 {1}。</translation>
    </message>
    <message>
        <source>The filter {} keeps {} of the {} rows of {}.</source>
        <translation>过滤条件 {0} 保留了 {3} 的 {2} 行中的 {1} 行。</translation>
    </message>
    <message>
        <source>No row was shuffled or broadcast.</source>
        <translation>没有任何行被 Shuffle 或广播。</translation>
    </message>
    <message>
        <source>The run shuffled {}.</source>
        <translation>这次运行 Shuffle 了 {0}。</translation>
    </message>
    <message>
        <source>The run broadcast {} and shuffled none.</source>
        <translation>这次运行广播了 {0}，没有 Shuffle。</translation>
    </message>
    <message>
        <source>The run shuffled {} and broadcast {}.</source>
        <translation>这次运行 Shuffle 了 {0}，广播了 {1}。</translation>
    </message>
    <message>
        <source>The result has {}. {} {}</source>
        <translation>结果有 {0}。{1}{2}</translation>
    </message>
    <message>
        <source>Read</source>
        <translation>读取</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>The rest is spent on the driver or in jobs that cannot be planned again.</source>
        <translation>其余时间花在 Driver 上，或花在无法重新规划的作业里。</translation>
    </message>
    <message>
        <source>The log ends before the run does.</source>
        <translation>日志在运行结束之前就中断了。</translation>
    </message>
    <message>
        <source>An executor came close to or passed the {} at which its container can be killed ({}). {}</source>
        <translation>某个 Executor 接近或超过了容器可能被杀掉的 {0}（{1}）。{2}</translation>
    </message>
    <message>
        <source>Location</source>
        <translation>Location</translation>
    </message>
    <message>
        <source>The shuffle files are written, and AQE sees that one side is small. It drops the sort-merge join for a broadcast, and new tasks read those files where they are, without the network.</source>
        <translation>Shuffle 文件写完后，AQE 发现一侧很小，于是放弃 Sort Merge Join，改用广播。新的 Task 就地读取这些文件，不走网络。</translation>
    </message>
    <message>
        <source>The shuffle writes {} to disk, divided by partition. Each partition&apos;s task will fetch its own over the network.</source>
        <translation>Shuffle 把 {0} 按分区写到磁盘。之后每个分区的 Task 会通过网络拉取属于自己的行。</translation>
    </message>
    <message>
        <source>AQE looks at the sizes before any row is fetched. It cuts partition {} among {} tasks, and gives each of them all of the other side&apos;s rows of that partition.</source>
        <translation>AQE 在拉取数据之前查看各分区的大小。它把分区 {0} 拆给 {1} 个 Task，每个 Task 都拿到另一侧该分区的全部行。</translation>
    </message>
    <message>
        <source>This join needs the same rows, columns and key of {} as the last one, so it uses the copy that each executor already holds. Nothing is read, collected or sent.</source>
        <translation>这个 Join 需要的 {0} 的行、列和 key 都与上一个相同，所以直接使用每个 Executor 已有的副本，不必再读取、收集或发送。</translation>
    </message>
    <message>
        <source>Every executor gets a whole copy of {}, so together they hold {} rows. Not one row of {} has moved.</source>
        <translation>每个 Executor 都得到 {0} 的完整副本，合计持有 {1} 行。{2} 一行也没有移动。</translation>
    </message>
    <message>
        <source>Each task reads its own part of a table: {}.</source>
        <translation>每个 Task 读取表中属于自己的那一部分：{0}。</translation>
    </message>
    <message>
        <source>{} Rows with the same key have the same colour.</source>
        <translation>{0} key 相同的行颜色相同。</translation>
    </message>
    <message>
        <source>{} A bucket holds the rows that were hashed to it when it was written.</source>
        <translation>{0} 每个桶里是写表时哈希到该桶的行。</translation>
    </message>
    <message>
        <source>{} (again)</source>
        <translation>{0}（再次读取）</translation>
    </message>
    <message>
        <source>Bucket {}</source>
        <translation>桶 {0}</translation>
    </message>
    <message>
        <source>Task {}</source>
        <translation>Task {0}</translation>
    </message>
    <message>
        <source>Each row of {} gets a column {}, which is {}.</source>
        <translation>{0} 的每一行增加一列 {1}，它的值是 {2}。</translation>
    </message>
    <message>
        <source>Add a column</source>
        <translation>添加一列</translation>
    </message>
    <message>
        <source>Copy rows</source>
        <translation>复制行</translation>
    </message>
    <message>
        <source>Keep the first rows</source>
        <translation>保留前几行</translation>
    </message>
    <message>
        <source>Each task keeps no more than the first {} in the query&apos;s order.</source>
        <translation>每个 Task 按 ORDER BY 的顺序最多保留前 {0}。</translation>
    </message>
    <message>
        <source>Each task sorts its own rows.</source>
        <translation>每个 Task 对自己的行排序。</translation>
    </message>
    <message>
        <source>Each task runs {} on its own rows.</source>
        <translation>每个 Task 对自己的行运行 {0}。</translation>
    </message>
    <message>
        <source>Partial aggregate</source>
        <translation>局部聚合</translation>
    </message>
    <message>
        <source>Before the shuffle, each task combines its own rows of a key into one: {} become {}.</source>
        <translation>Shuffle 之前，每个 Task 把自己同一个 key 的行合并成一行：{0} 变成 {1}。</translation>
    </message>
    <message>
        <source>Final aggregate</source>
        <translation>最终聚合</translation>
    </message>
    <message>
        <source>Each task combines the partial results of its keys. Here every key has only one.</source>
        <translation>每个 Task 合并各个 key 的局部结果。这里每个 key 都只有一个局部结果。</translation>
    </message>
    <message>
        <source>All the partial results of a key are now in one task, which combines them: {} become {}.</source>
        <translation>同一个 key 的局部结果现在都在一个 Task 里，由它合并：{0} 变成 {1}。</translation>
    </message>
    <message>
        <source>UNION ALL puts the tasks of its inputs side by side. No row moves.</source>
        <translation>UNION ALL 只是把各输入的 Task 并排放在一起。没有行移动。</translation>
    </message>
    <message>
        <source>{}; {}; broadcasts: {}</source>
        <translation>{}; {}; broadcasts: {}</translation>
    </message>
    <message>
        <source>1 row</source>
        <translation>1 行</translation>
    </message>
    <message>
        <source>{} rows</source>
        <translation>{0} 行</translation>
    </message>
    <message>
        <source>what each of its tasks read from the shuffle</source>
        <translation>各 Task 从 Shuffle 读取的数据量</translation>
    </message>
    <message>
        <source>select with insert create set</source>
        <translation>select with insert create set</translation>
    </message>
    <message>
        <source>The statistics of {} were edited after the profile was made, so the rows that come from them are estimated, not measured.</source>
        <translation>{0} 的统计信息在 profile 之后被编辑过，所以由它得出的行数是估计值，不是实测值。</translation>
    </message>
    <message>
        <source>Rows and bytes at this scale are estimated, and corrected by what was measured on the tables as they are.</source>
        <translation>该规模下的行数和字节数是估计值，并已按现有表的实测结果修正。</translation>
    </message>
    <message>
        <source>a run of the query on the data</source>
        <translation>在数据上实际运行查询的结果</translation>
    </message>
    <message>
        <source>a run of the query on samples of the large tables</source>
        <translation>在大表样本上运行查询的结果</translation>
    </message>
    <message>
        <source>the part of the query that could be run</source>
        <translation>查询中能够运行的那一部分</translation>
    </message>
    <message>
        <source>Rows and bytes come from {}. They are estimated where the plan or the SQL differs from that run.</source>
        <translation>行数和字节数来自 {0}。计划或 SQL 与那次运行不同的地方为估计值。</translation>
    </message>
    <message>
        <source>{} was ignored: a replay keeps the logged plans and tasks.</source>
        <translation>已忽略 {0}：回放沿用日志中的计划和 Task。</translation>
    </message>
    <message>
        <source>As logged: {}</source>
        <translation>与日志一致：{0}</translation>
    </message>
    <message>
        <source>The log has no end, so the times run to its last event.</source>
        <translation>日志没有结束事件，所以时间算到最后一个事件为止。</translation>
    </message>
    <message>
        <source>The log had {}. The executors are assumed to run on {} of the same kind. Set {} to change that.</source>
        <translation>日志中有 {0}。假定 Executor 运行在同型号的 {1} 上。可通过 {2} 修改。</translation>
    </message>
    <message>
        <source>{} host(s)</source>
        <translation>{0} 台主机</translation>
    </message>
    <message>
        <source>Dynamic allocation is assumed to get up to {}. Each one starts {} after it is requested.</source>
        <translation>假定动态资源分配最多能拿到 {0}，每个在申请 {1} 后启动。</translation>
    </message>
    <message>
        <source>The log does not show whether more hosts serve shuffle files faster, or how much more tasks on one host slow each other. The run takes {} at best and {} at worst.</source>
        <translation>从日志看不出更多主机能否更快地提供 Shuffle 文件，也看不出同一主机上的 Task 会互相拖慢多少。运行最快 {0}，最慢 {1}。</translation>
    </message>
    <message>
        <source>Every table, shuffle and broadcast is {} times as large. Scans have more tasks, and other stages have larger tasks. Plans, limits and the share of data that spills stay as logged.</source>
        <translation>每张表、每次 Shuffle 和广播都放大到 {0} 倍。扫描的 Task 更多，其他 Stage 的 Task 更大。计划、上限和溢写比例与日志一致。</translation>
    </message>
    <message>
        <source>`run` caches no view: each use computes it again.</source>
        <translation>`run` 不缓存视图：每次使用都会重新计算。</translation>
    </message>
    <message>
        <source>`run` executes each query without its write, and changes no table.</source>
        <translation>`run` 执行查询时不写出，也不修改任何表。</translation>
    </message>
    <message>
        <source>The times are those of joinscope&apos;s built-in executor, not Spark&apos;s. Compressed sizes are estimated from a sample, and the other figures are counted.</source>
        <translation>这些耗时来自 joinscope 的内置执行器，而不是 Spark。压缩后的大小由样本估计，其他数字是实际统计的。</translation>
    </message>
    <message>
        <source>The executor spilled {} to stay within its memory, which slowed it.</source>
        <translation>执行器为了不超出内存溢写了 {0}，因此变慢。</translation>
    </message>
    <message>
        <source>Tables given by statistics were generated, at scale {}.</source>
        <translation>由统计信息描述的表已按比例 {0} 生成。</translation>
    </message>
    <message>
        <source>Column {} of {} keeps the spaces around its values, as in Spark. The options ignoreLeadingWhiteSpace and ignoreTrailingWhiteSpace drop them.</source>
        <translation>与 Spark 一样，{1} 的列 {0} 保留了值两端的空格。ignoreLeadingWhiteSpace 和 ignoreTrailingWhiteSpace 选项可以去掉它们。</translation>
    </message>
    <message>
        <source>Column {} of {} is read as text, as in Spark, because {} is not a number or a date. If it should be one, set dateFormat, timestampFormat or nullValue, or clean the file.</source>
        <translation>与 Spark 一样，{1} 的列 {0} 按文本读取，因为 {2} 不是数字或日期。如果它本应是，请设置 dateFormat、timestampFormat 或 nullValue，或清洗文件。</translation>
    </message>
    <message>
        <source>it fails{}</source>
        <translation>会失败 {0}</translation>
    </message>
    <message>
        <source>the {} {} the {} limit</source>
        <translation>{0} {1} {2} 的上限</translation>
    </message>
    <message>
        <source>comes too close to</source>
        <translation>过于接近</translation>
    </message>
    <message>
        <source>Every threshold up to {} is safe, even if the data grows by 20%.</source>
        <translation>不超过 {0} 的阈值都是安全的，即使数据增长 20%。</translation>
    </message>
    <message>
        <source>Broadcast:</source>
        <translation>广播：</translation>
    </message>
    <message>
        <source>{} once the data grows by 20%</source>
        <translation>{0}（数据增长 20% 后）</translation>
    </message>
    <message>
        <source>No threshold is safe: even at {}, {}.</source>
        <translation>没有安全的阈值：即使是 {0}，{1}。</translation>
    </message>
    <message>
        <source>The highest safe threshold is {}, which takes {}. At {}, {}.</source>
        <translation>最高的安全阈值是 {0}，耗时 {1}。到 {2} 时，{3}。</translation>
    </message>
    <message>
        <source>No number of partitions makes the run safe.</source>
        <translation>任何分区数都不能让运行变得安全。</translation>
    </message>
    <message>
        <source>Partitions:</source>
        <translation>分区：</translation>
    </message>
    <message>
        <source>The number of partitions makes no difference.</source>
        <translation>分区数没有影响。</translation>
    </message>
    <message>
        <source>The best number of partitions is {}, which takes {}.</source>
        <translation>最佳分区数是 {0}，耗时 {1}。</translation>
    </message>
    <message>
        <source>{}. The current number is about as good</source>
        <translation>{0}。当前的分区数也差不多</translation>
    </message>
    <message>
        <source>With a local master, the number of executors cannot change.</source>
        <translation>使用 local master 时，Executor 数无法改变。</translation>
    </message>
    <message>
        <source>The run fails with every number of executors.</source>
        <translation>无论多少个 Executor，运行都会失败。</translation>
    </message>
    <message>
        <source>Executors:</source>
        <translation>Executor：</translation>
    </message>
    <message>
        <source>The run still gets faster at {}, the largest number tried, where it takes {}.</source>
        <translation>到尝试过的最大数量 {0} 时仍在变快，耗时 {1}。</translation>
    </message>
    <message>
        <source>With {}, the run takes {}. More executors save less than 5% of that time.</source>
        <translation>使用 {0} 时耗时 {1}。再加 Executor 节省的时间不到 5%。</translation>
    </message>
    <message>
        <source>The run fails at its current size: {}</source>
        <translation>按当前数据量运行会失败：{0}</translation>
    </message>
    <message>
        <source>Growth:</source>
        <translation>增长：</translation>
    </message>
    <message>
        <source>No limit is exceeded with up to {} the data. Larger sizes cannot be predicted.</source>
        <translation>数据量不超过 {0} 时不会超出任何上限。更大的数据量无法预测。</translation>
    </message>
    <message>
        <source>No limit is exceeded with up to {} times the data.{}</source>
        <translation>数据量不超过 {0} 倍时不会超出任何上限。{1}</translation>
    </message>
    <message>
        <source>Vary scale to try more.</source>
        <translation>可调整数据量继续尝试。</translation>
    </message>
    <message>
        <source>The data can grow to {} times its size. Beyond that, {}.</source>
        <translation>数据可以增长到 {0} 倍。再往上，{1}。</translation>
    </message>
    <message>
        <source>An error message alone is not enough for a prediction. Add the output of explain() to the text.</source>
        <translation>只有报错信息不足以做出预测。请把 explain() 的输出加到文本中。</translation>
    </message>
    <message>
        <source>No conclusion:</source>
        <translation>没有结论：</translation>
    </message>
    <message>
        <source>No limit is exceeded at any of these sizes.</source>
        <translation>这些数据量都不会超出上限。</translation>
    </message>
    <message>
        <source>The run first fails at {} times the size: {}.</source>
        <translation>数据量达到 {0} 倍时首次失败：{1}。</translation>
    </message>
    <message>
        <source>Every point fails or comes too close to a limit.</source>
        <translation>每个点都会失败，或过于接近上限。</translation>
    </message>
    <message>
        <source>Fastest:</source>
        <translation>最快：</translation>
    </message>
    <message>
        <source>{}, at {}.</source>
        <translation>{0}，取值为 {1}。</translation>
    </message>
    <message>
        <source>trying changes to the job</source>
        <translation>正在尝试修改作业</translation>
    </message>
    <message>
        <source>Do not trust this time: the model estimates far fewer rows for the rewritten query, although both queries return the same rows.</source>
        <translation>这个耗时不可信：两个查询返回相同的行，但模型对改写后查询估计的行数少得多。</translation>
    </message>
    <message>
        <source>It is too close to a limit to be safe if the data grows by 20%.</source>
        <translation>它过于接近上限，数据增长 20% 就不安全了。</translation>
    </message>
    <message>
        <source>Applied: {}</source>
        <translation>已应用：{0}</translation>
    </message>
    <message>
        <source>This can change the rows or the types of the result.</source>
        <translation>这可能改变结果的行或类型。</translation>
    </message>
    <message>
        <source>Warning:</source>
        <translation>警告：</translation>
    </message>
    <message>
        <source>Not applied</source>
        <translation>未应用</translation>
    </message>
    <message>
        <source>{} {} from {} to {}</source>
        <translation>{0} 从 {2} {1} 到 {3}</translation>
    </message>
    <message>
        <source>The {} limit no longer stops {}</source>
        <translation>{0} 的上限不再阻止 {1}</translation>
    </message>
    <message>
        <source>the shuffle</source>
        <translation>Shuffle 量</translation>
    </message>
    <message>
        <source>the spill</source>
        <translation>溢写量</translation>
    </message>
    <message>
        <source>the longest task</source>
        <translation>最长 Task</translation>
    </message>
    <message>
        <source>the number of tasks</source>
        <translation>Task 数</translation>
    </message>
    <message>
        <source>The same rows are moved with less work for each.</source>
        <translation>传输的行不变，但每行的开销更小。</translation>
    </message>
    <message>
        <source>each executor holds {}</source>
        <translation>每个 Executor 要持有 {0}</translation>
    </message>
    <message>
        <source>{} of broadcasts</source>
        <translation>{0} 的广播</translation>
    </message>
    <message>
        <source>the number of output files</source>
        <translation>输出文件数</translation>
    </message>
    <message>
        <source>a setting also affects the other queries of the session</source>
        <translation>配置也会影响同一会话的其他查询</translation>
    </message>
    <message>
        <source>a log holds no SQL to rewrite; convert the log to a scenario first</source>
        <translation>日志中没有可改写的 SQL；请先把日志转成场景</translation>
    </message>
    <message>
        <source>drop the hint on {}</source>
        <translation>去掉 {0} 上的提示</translation>
    </message>
    <message>
        <source>hint a {} join on {}</source>
        <translation>给 {1} 加上 {0} Join 提示</translation>
    </message>
    <message>
        <source>the rewritten SQL cannot be modelled: {}</source>
        <translation>改写后的 SQL 无法建模：{0}</translation>
    </message>
    <message>
        <source>Rewriting the tables takes at least {}. That time is saved again after {}.</source>
        <translation>重写这些表至少需要 {0}，{1} 后即可收回。</translation>
    </message>
    <message>
        <source>{} run(s)</source>
        <translation>{0} 次运行</translation>
    </message>
    <message>
        <source>hint {}</source>
        <translation>提示 {0}</translation>
    </message>
    <message>
        <source>it {}fails{}</source>
        <translation>它 {0} 会失败 {1}</translation>
    </message>
    <message>
        <source>still {}</source>
        <translation>仍然 {0}</translation>
    </message>
    <message>
        <source>it takes {} instead of {}; {}</source>
        <translation>耗时从 {1} 变为 {0}；{2}</translation>
    </message>
    <message>
        <source>You can {}</source>
        <translation>可以 {0}</translation>
    </message>
    <message>
        <source>The query then succeeds.</source>
        <translation>此后查询可以成功。</translation>
    </message>
    <message>
        <source>The query then succeeds in about {}.</source>
        <translation>此后查询可以成功，耗时约 {0}。</translation>
    </message>
    <message>
        <source>The query then takes about {} instead of {}.</source>
        <translation>此后查询约需 {0}，而不是 {1}。</translation>
    </message>
    <message>
        <source>NOT EXISTS gives the same rows only if the two columns hold no nulls.</source>
        <translation>只有两列都不含 null 时，NOT EXISTS 的结果才相同。</translation>
    </message>
    <message>
        <source>trying fixes</source>
        <translation>正在尝试修复方案</translation>
    </message>
    <message>
        <source>rewritten SQL</source>
        <translation>改写后的 SQL</translation>
    </message>
    <message>
        <source>drop the join hints</source>
        <translation>去掉 Join 提示</translation>
    </message>
    <message>
        <source>run on {}</source>
        <translation>使用 {0} 运行</translation>
    </message>
    <message>
        <source>A broadcast hint also holds when its side has grown large.</source>
        <translation>即使该侧以后变大，广播提示仍然生效。</translation>
    </message>
    <message>
        <source>The log does not count the window&apos;s partitions. Check that there are under {}.</source>
        <translation>日志没有统计窗口的分区数。请确认它少于 {0}。</translation>
    </message>
    <message>
        <source>trying changes</source>
        <translation>正在尝试修改</translation>
    </message>
    <message>
        <source>give each executor {} of heap</source>
        <translation>给每个 Executor {0} 的堆</translation>
    </message>
    <message>
        <source>With a local master, the number of executors cannot change. Describe a cluster with spark.executor.instances.</source>
        <translation>使用 local master 时，Executor 数无法改变。请用 spark.executor.instances 描述集群。</translation>
    </message>
    <message>
        <source>No cluster size is safe.</source>
        <translation>没有安全的集群规模。</translation>
    </message>
    <message>
        <source>No safe cluster size meets the deadline of {}, judged by the upper end of the predicted time.</source>
        <translation>按预测耗时的上限判断，没有安全的集群规模能满足 {0} 的时限。</translation>
    </message>
    <message>
        <source>{} is {}. It takes {} and {}. Set {}={}.</source>
        <translation>{0} 是 {1}。耗时 {2}，消耗 {3}。请设置 {4}={5}。</translation>
    </message>
    <message>
        <source>The cluster that meets the deadline at about the lowest cost</source>
        <translation>满足时限且成本大致最低的集群</translation>
    </message>
    <message>
        <source>The fastest cluster within 10% of the lowest cost</source>
        <translation>成本不超过最低值 10% 的最快集群</translation>
    </message>
    <message>
        <source>{}, if you also {}</source>
        <translation>{0}，前提是同时 {1}</translation>
    </message>
    <message>
        <source>More memory is the last resort: no setting, hint or rewrite that was tried ends the failure.</source>
        <translation>加内存是最后的办法：尝试过的配置、提示和改写都不能消除失败。</translation>
    </message>
    <message>
        <source>each prediction of this input takes long, so it was not judged alone; `explain --apply` does that</source>
        <translation>该输入每次预测都很耗时，所以没有单独评估；可在“改写”中选择它</translation>
    </message>
    <message>
        <source>it cannot be predicted</source>
        <translation>无法预测</translation>
    </message>
    <message>
        <source>the model cannot estimate the rewritten query&apos;s rows</source>
        <translation>模型无法估计改写后查询的行数</translation>
    </message>
    <message>
        <source>it reduces the time to {}, but change 1 is at least as fast and costs less effort</source>
        <translation>它把耗时降到 {0}，但修改 1 至少同样快，而且更省事</translation>
    </message>
    <message>
        <source>it is faster, but it comes too close to a limit if the data grows by 20%</source>
        <translation>它更快，但数据增长 20% 后会过于接近上限</translation>
    </message>
    <message>
        <source>You can {}.</source>
        <translation>可以 {0}。</translation>
    </message>
    <message>
        <source>Without a change, the run is too close to a limit to be safe if the data grows by 20% ({}).</source>
        <translation>不做修改的话，运行过于接近上限，数据增长 20% 就不安全了（{0}）。</translation>
    </message>
    <message>
        <source>This change makes it safe, but not faster: {}.</source>
        <translation>这项修改能让它变安全，但不会更快：{0}。</translation>
    </message>
    <message>
        <source>This input holds no key values, so the rewrites for hot keys and ranges were not tried. To try them, convert the log to a scenario.</source>
        <translation>该输入不含 key 的值，所以没有尝试针对热点 key 和范围的改写。要尝试它们，请把日志转成场景。</translation>
    </message>
    <message>
        <source>judging rewrites</source>
        <translation>正在评估改写</translation>
    </message>
    <message>
        <source>{} It stands after the dot in the key.</source>
        <translation>{0}它显示在 key 的圆点之后。</translation>
    </message>
    <message>
        <source>The explode function copies a row of {} once for each {} that it needs: {} become {}.</source>
        <translation>explode 函数按所需的每个 {1} 把 {0} 的行各复制一份：{2} 变成 {3}。</translation>
    </message>
    <message>
        <source>The built-in executor uses the same planner as the prediction. It checks rows, bytes and partitions, but only Spark can check the plan. The prediction uses a profile of the tables, and no measurement of the query.</source>
        <translation>内置执行器与预测使用同一个计划器。它能核对行数、字节数和分区，但只有 Spark 能核对计划。预测只依据表的数据概况，不使用对查询的实测。</translation>
    </message>
    <message>
        <source>the executor</source>
        <translation>内置执行器</translation>
    </message>
    <message>
        <source>{} is {} in the scenario, but {} in the log.</source>
        <translation>{0} 在场景中是 {1}，在日志中却是 {2}。</translation>
    </message>
    <message>
        <source>The scenario is for Spark {}, but the log is of {}.</source>
        <translation>场景针对 Spark {0}，日志却来自 {1}。</translation>
    </message>
    <message>
        <source>the log</source>
        <translation>日志</translation>
    </message>
    <message>
        <source>Spark ran on {}, and the prediction is for that cluster and that version.</source>
        <translation>Spark 运行在 {0} 上，预测针对的是该集群和该版本。</translation>
    </message>
    <message>
        <source>the given master</source>
        <translation>给定的 master</translation>
    </message>
    <message>
        <source>The size estimate that the scenario gives for {} was not passed to Spark.</source>
        <translation>场景为 {0} 给出的大小估计没有传给 Spark。</translation>
    </message>
    <message>
        <source>Tables given by statistics were generated at scale {}, and the prediction is from a profile of those files.</source>
        <translation>由统计信息描述的表已按比例 {0} 生成，预测依据的是这些文件的数据概况。</translation>
    </message>
    <message>
        <source>Spark&apos;s value of {} is not understood.</source>
        <translation>无法识别 Spark 中 {0} 的值。</translation>
    </message>
    <message>
        <source>{} was not passed to Spark.</source>
        <translation>{0} 没有传给 Spark。</translation>
    </message>
    <message>
        <source>Query {} runs inside this one, and decides its outcome.</source>
        <translation>查询 {0} 在本查询内部运行，并决定其结果。</translation>
    </message>
    <message>
        <source>Query {}: {}</source>
        <translation>查询 {0}：{1}</translation>
    </message>
    <message>
        <source>The log ends before this query does, so it does not show what stopped the query.</source>
        <translation>日志在该查询结束前就中断了，看不出是什么让查询停止。</translation>
    </message>
    <message>
        <source>Use a complete log, or check the end of the driver&apos;s log.</source>
        <translation>请使用完整的日志，或查看 Driver 日志的末尾。</translation>
    </message>
    <message>
        <source>The log lacks some tasks. They are assumed to be like the others, so sizes and skew may be far off.</source>
        <translation>日志缺少部分 Task。这里假定它们与其他 Task 相似，所以大小和倾斜程度可能偏差很大。</translation>
    </message>
    <message>
        <source>Use a complete log, or give the tables&apos; sizes and hot keys in a statistics file.</source>
        <translation>请使用完整的日志，或在统计文件中给出表的大小和热点 key。</translation>
    </message>
    <message>
        <source>{} is not modelled. Its logged tasks can be replayed on other executors, but no time is predicted for a new plan.</source>
        <translation>{0} 未建模。日志中的 Task 可以在其他 Executor 上回放，但不会为新计划预测耗时。</translation>
    </message>
    <message>
        <source>{} is modelled only in part: the plans in a log are already optimized, and joinscope cannot undo a rule that ran.</source>
        <translation>{0} 只有部分建模：日志中的计划已经优化过，joinscope 无法撤销已运行的规则。</translation>
    </message>
    <message>
        <source>The log does not set {}. Its block managers show a heap of about {}.</source>
        <translation>日志没有设置 {0}。从 BlockManager 看，堆约为 {1}。</translation>
    </message>
    <message>
        <source>The logged tasks were replayed, and their plans were not changed.</source>
        <translation>已回放日志中的 Task，计划没有改变。</translation>
    </message>
    <message>
        <source>Query {} cannot be planned again, so it is shown as logged: {}.</source>
        <translation>查询 {0} 无法重新生成计划，所以按日志显示：{1}。</translation>
    </message>
    <message>
        <source>When query {} is planned again with its own settings, its plan differs from the {}: {}. {}</source>
        <translation>按查询 {0} 自己的配置重新生成计划时，结果与 {1} 不同：{2}。{3}</translation>
    </message>
    <message>
        <source>When they are planned again with their own settings, {} of {} queries {}joins and exchanges.</source>
        <translation>按各自的配置重新生成计划时，{1} 个查询中有 {0} 个 {2}Join 和 Exchange。</translation>
    </message>
    <message>
        <source>give the pasted {}</source>
        <translation>得到了所粘贴的 {0}</translation>
    </message>
    <message>
        <source>that ran stages give the logged {}</source>
        <translation>（只计运行过 Stage 的）得到了日志中的 {0}</translation>
    </message>
    <message>
        <source>It was planned by a vendor&apos;s version of Spark, which has its own rules.</source>
        <translation>它的计划由厂商版 Spark 生成，该版本有自己的规则。</translation>
    </message>
    <message>
        <source>It has operators that are not modelled.</source>
        <translation>它含有未建模的算子。</translation>
    </message>
    <message>
        <source>It did not finish, so its last plan may not be final.</source>
        <translation>它没有运行完，最后的计划可能不是最终计划。</translation>
    </message>
    <message>
        <source>The input lacks the statistics that Spark planned with.</source>
        <translation>输入缺少 Spark 生成计划时使用的统计信息。</translation>
    </message>
    <message>
        <source>The given statistics were used for {}.</source>
        <translation>{0} 使用了给定的统计信息。</translation>
    </message>
    <message>
        <source>Each query was reconstructed from the log and planned again. The rest of the application is {}.</source>
        <translation>每个查询都已从日志重建并重新生成计划。应用的其余部分 {0}。</translation>
    </message>
    <message>
        <source>as logged</source>
        <translation>与日志一致</translation>
    </message>
    <message>
        <source>planning again</source>
        <translation>正在重新生成计划</translation>
    </message>
    <message>
        <source>This query cannot be planned again, so it is shown as logged, without the change.</source>
        <translation>该查询无法重新生成计划，所以按日志显示，未应用修改。</translation>
    </message>
    <message>
        <source>Describe it in a scenario, or run it once with the change.</source>
        <translation>请用场景描述它，或带上修改运行一次。</translation>
    </message>
    <message>
        <source>{}, which ended in {}. Sizes that it never measured are guessed, so a predicted success is not certain</source>
        <translation>{0}，其结果为 {1}。从未实测的大小是猜测的，所以预测的成功并不确定</translation>
    </message>
</context>
<context>
    <name>terms</name>
    <message>
        <source>left</source>
        <translation>左</translation>
    </message>
    <message>
        <source>right</source>
        <translation>右</translation>
    </message>
    <message>
        <source>about</source>
        <translation>大约</translation>
    </message>
    <message>
        <source>few</source>
        <translation>少数几个</translation>
    </message>
    <message>
        <source>smaller</source>
        <translation>更小</translation>
    </message>
    <message>
        <source>larger</source>
        <translation>更大</translation>
    </message>
    <message>
        <source>within</source>
        <translation>未超过</translation>
    </message>
    <message>
        <source>over</source>
        <translation>超过</translation>
    </message>
    <message>
        <source>falls</source>
        <translation>降</translation>
    </message>
    <message>
        <source>rises</source>
        <translation>升</translation>
    </message>
    <message>
        <source>fell</source>
        <translation>降</translation>
    </message>
    <message>
        <source>rose</source>
        <translation>升</translation>
    </message>
    <message>
        <source>exceeds</source>
        <translation>超过</translation>
    </message>
    <message>
        <source>replayed</source>
        <translation>按日志回放</translation>
    </message>
    <message>
        <source>hashed</source>
        <translation>哈希分区</translation>
    </message>
    <message>
        <source>bucketed</source>
        <translation>分桶</translation>
    </message>
    <message>
        <source>join</source>
        <translation>Join</translation>
    </message>
    <message>
        <source>aggregate</source>
        <translation>聚合</translation>
    </message>
    <message>
        <source>window</source>
        <translation>窗口</translation>
    </message>
    <message>
        <source>sort</source>
        <translation>排序</translation>
    </message>
    <message>
        <source>shuffle</source>
        <translation>Shuffle</translation>
    </message>
    <message>
        <source>collect</source>
        <translation>收集</translation>
    </message>
    <message>
        <source>write</source>
        <translation>写出</translation>
    </message>
    <message>
        <source>broadcast</source>
        <translation>广播</translation>
    </message>
    <message>
        <source>sample</source>
        <translation>采样</translation>
    </message>
    <message>
        <source>round-robin</source>
        <translation>轮询</translation>
    </message>
    <message>
        <source>sort-merge</source>
        <translation>Sort Merge</translation>
    </message>
    <message>
        <source>nested-loop</source>
        <translation>Nested Loop</translation>
    </message>
    <message>
        <source>nothing</source>
        <translation>零</translation>
    </message>
    <message>
        <source>breaks</source>
        <translation>超出了</translation>
    </message>
    <message>
        <source>shuffle-serving</source>
        <translation>Shuffle 服务</translation>
    </message>
</context>
</TS>
