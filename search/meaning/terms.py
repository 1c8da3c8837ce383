"""Terms of computing in Chinese and English. A language model wrote the list.

A small text model takes jargon at its word: to it, 熔断器 is a fuse and 装饰器 an ornament.
Everyday words need no entry. Alternatives are divided by `/`, the usual one first.
"""

_SYSTEMS = """
熔断器/熔断/断路器=circuit breaker; 限流/速率限制=rate limit/throttling; 重试=retry; 超时=timeout
指数退避=exponential backoff; 负载均衡/负载均衡器=load balancer; 反向代理=reverse proxy
网关=gateway; 服务发现=service discovery; 服务网格=service mesh; 微服务=microservice
单体架构=monolith; 消息队列=message queue; 任务队列=task queue; 死信队列=dead letter queue
发布订阅=pub sub; 事件驱动=event driven; 事件溯源=event sourcing; 幂等/幂等性=idempotent/idempotency
背压=backpressure; 高可用=high availability; 容错=fault tolerance; 故障转移=failover
灾备/容灾=disaster recovery; 分布式系统=distributed system; 分布式锁=distributed lock
共识算法=consensus algorithm; 最终一致性=eventual consistency; 一致性哈希=consistent hashing
脑裂=split brain; 心跳包=heartbeat; 健康检查=health check
优雅关闭/优雅停机/优雅退出=graceful shutdown; 吞吐量=throughput; 缓存=cache; 令牌桶=token bucket
漏桶=leaky bucket; 惊群=thundering herd; 缓存击穿=cache stampede; 可观测性=observability
链路追踪=distributed tracing; 结构化日志=structured logging; 边车=sidecar
混沌工程=chaos engineering; 灰度发布/金丝雀发布=canary release; 蓝绿部署=blue green deployment
持续集成=continuous integration; 持续部署=continuous deployment; 持续交付=continuous delivery
容器化=containerization; 容器镜像=container image; 虚拟机=virtual machine; 云原生=cloud native
无服务器=serverless; 对象存储=object storage; 基础设施即代码=infrastructure as code; 运维=devops
功能开关/特性开关=feature flag; 定时任务=cron/scheduled task; 守护进程=daemon; 回滚=rollback
环境变量=environment variable; 命令行=command line/cli; 符号链接/软链接=symlink/symbolic link
文件描述符=file descriptor; 系统调用=system call/syscall; 内核=kernel; 文件系统=file system
虚拟内存=virtual memory; 标准输出=stdout; 标准输入=stdin; 进程替换=process substitution
"""
_WEB = """
跨域/跨域资源共享=cors/cross origin; 同源策略=same origin policy; 预检请求=preflight
中间件=middleware; 跨站脚本=xss/cross site scripting; 跨站请求伪造=csrf; sql注入=sql injection
防火墙=firewall; 身份验证/身份认证=authentication; 鉴权=authorization; 单点登录=single sign on/sso
验证码=captcha; 双因素认证/两步验证=two factor authentication/2fa; 访问控制=access control
数字签名=digital signature; 公钥=public key; 私钥=private key; 加密=encryption; 校验和=checksum
哈希/散列=hash; 漏洞=vulnerability; 中间人攻击=man in the middle; 缓冲区溢出=buffer overflow
套接字=socket; 三次握手=three way handshake; 长轮询=long polling; 轮询=polling; 长连接=keep alive
多路复用=multiplexing; 拥塞控制=congestion control; 域名解析=dns; 内容分发网络=cdn
回环地址=loopback; 子网=subnet; 端口转发=port forwarding; 抓包=packet capture; 重定向=redirect
状态码=status code; 请求头=request header; 分页=pagination; 远程过程调用=rpc; 序列化=serialization
反序列化=deserialization; 爬虫=web crawler/scraper; 前端=frontend; 后端=backend
服务端渲染=server side rendering; 静态站点/静态网站=static site; 单页应用=single page application
虚拟dom=virtual dom; 响应式设计=responsive design; 懒加载=lazy loading; 防抖=debounce
热更新=hot reload; 无障碍=accessibility; 国际化=internationalization/i18n; 搜索引擎优化=seo
模板引擎=template engine
"""
_DATA = """
数据库=database; 数据库事务=database transaction; 隔离级别=isolation level; 主键=primary key
外键=foreign key; 分片/分库分表=sharding; 主从复制=replication; 连接池=connection pool
乐观锁=optimistic locking; 悲观锁=pessimistic locking; 慢查询=slow query; 执行计划=query plan
预写日志=write ahead log; 存储过程=stored procedure; 物化视图=materialized view
窗口函数=window function; 倒排索引=inverted index; 全文检索/全文搜索=full text search
分词=tokenization; 数据仓库=data warehouse; 批处理=batch processing; 流处理=stream processing
时间序列=time series; 时间戳=timestamp; 机器学习=machine learning; 深度学习=deep learning
神经网络=neural network; 卷积=convolution; 强化学习=reinforcement learning
梯度下降=gradient descent; 反向传播=backpropagation; 过拟合=overfitting; 正则化=regularization
损失函数=loss function; 注意力机制=attention mechanism; 微调=fine tuning
大语言模型/大模型=llm/large language model; 词向量=word embedding; 聚类=clustering
决策树=decision tree; 随机森林=random forest; 协同过滤=collaborative filtering
推荐系统=recommender system; 智能体=ai agent
"""
_PROGRAMMING = """
单元测试=unit test; 集成测试=integration test; 端到端测试=end to end test; 模糊测试=fuzzing
基准测试=benchmark; 压测/压力测试=load test/stress test; 测试驱动开发=test driven development/tdd
代码覆盖率/测试覆盖率=code coverage/test coverage; 测试夹具=test fixture; 打桩=mock/stub
断言=assertion; 调试=debug; 断点=breakpoint; 性能分析=profiling; 火焰图=flame graph
重构=refactoring; 技术债=technical debt; 代码审查/代码评审=code review; 静态分析=static analysis
版本控制=version control; 变基=rebase; 合并冲突=merge conflict; 包管理/包管理器=package manager
依赖管理=dependency management; 虚拟环境=virtual environment/venv; 交叉编译=cross compile
编译器=compiler; 解释器=interpreter; 字节码=bytecode; 抽象语法树=abstract syntax tree
词法分析=lexer; 即时编译=jit; 正则表达式/正则=regex/regular expression; 并发=concurrency
异步=async/asynchronous; 协程=coroutine/goroutine; 多线程=multithreading; 多进程=multiprocessing
线程池=thread pool; 线程安全=thread safe; 事件循环=event loop; 回调=callback; 死锁=deadlock
互斥锁/互斥量=mutex; 读写锁=read write lock; 自旋锁=spinlock; 信号量=semaphore
竞态条件/竞态=race condition; 数据竞争=data race; 原子操作=atomic operation; 全局解释器锁=gil
垃圾回收=garbage collection; 内存泄漏/内存泄露=memory leak; 引用计数=reference counting
弱引用=weak reference; 指针=pointer; 空指针=null pointer/nil pointer; 智能指针=smart pointer
栈溢出=stack overflow; 深拷贝=deep copy; 浅拷贝=shallow copy; 闭包=closure; 装饰器=decorator
迭代器=iterator; 生成器=generator; 上下文管理器=context manager; 描述符=descriptor; 元类=metaclass
元编程=metaprogramming; 数据类=dataclass; 列表推导式=list comprehension; 元组=tuple; 枚举类型=enum
结构体=struct; 命名空间=namespace; 宏定义=macro; 泛型=generics
类型提示/类型注解/类型标注=type hint/type annotation; 类型推断/类型推导=type inference
类型检查=type checking; 类型断言=type assertion; 鸭子类型=duck typing; 协变=covariance
子类型=subtyping; 面向对象=object oriented/oop; 多态=polymorphism; 多重继承=multiple inheritance
抽象类=abstract class; 虚函数=virtual function; 构造函数=constructor; 析构函数=destructor
重载=overloading; 混入=mixin; 函数式编程=functional programming; 高阶函数=higher order function
匿名函数=lambda; 柯里化=currying; 递归=recursion; 尾递归=tail recursion; 惰性求值=lazy evaluation
模式匹配=pattern matching; 不可变=immutable; 异常处理=exception handling; 错误处理=error handling
猴子补丁=monkey patch; 位运算=bitwise; 位掩码=bitmask; 浮点数=floating point
字符编码=character encoding; 设计模式=design pattern; 依赖注入=dependency injection
控制反转=inversion of control; 单例=singleton; 工厂模式=factory pattern; 观察者模式=observer pattern
策略模式=strategy pattern; 代理模式=proxy pattern; 建造者模式=builder pattern
领域驱动设计=domain driven design
"""
_ALGORITHMS = """
数据结构=data structure; 时间复杂度=time complexity; 链表=linked list
哈希表/散列表=hash table/hash map; 优先队列=priority queue; 二叉堆=binary heap; 二叉树=binary tree
平衡树=balanced tree; 红黑树=red black tree; 跳表=skip list; 布隆过滤器=bloom filter
字典树/前缀树=trie; 线段树=segment tree; 并查集=union find/disjoint set
树状数组=fenwick tree/binary indexed tree; 前缀和=prefix sum; 滑动窗口=sliding window
双指针=two pointers; 二分查找/二分答案=binary search; 快速排序=quicksort; 归并排序=merge sort
拓扑排序=topological sort; 动态规划=dynamic programming; 背包问题/背包dp=knapsack
记忆化=memoization; 贪心=greedy; 分治=divide and conquer; 回溯=backtracking
深度优先搜索=depth first search/dfs; 广度优先搜索=breadth first search/bfs; 图论=graph theory
最短路/最短路径=shortest path; 最小生成树=minimum spanning tree; 二分图=bipartite graph
网络流=network flow; 最大流=max flow; 最小割=min cut; 强连通分量=strongly connected component
最近公共祖先=lowest common ancestor/lca; 有向无环图=directed acyclic graph/dag; 状态机=state machine
自动机=automaton/automata; 后缀数组=suffix array; 后缀树=suffix tree; 后缀自动机=suffix automaton
字符串匹配=string matching; 回文=palindrome; 编辑距离=edit distance; 计算几何=computational geometry
凸包=convex hull; 数论=number theory; 素数/质数=prime number; 组合数学=combinatorics
容斥=inclusion exclusion; 博弈论=game theory; 多项式=polynomial; 傅里叶变换=fourier transform/fft
高斯消元=gaussian elimination; 模拟退火=simulated annealing
"""
TERMS = _SYSTEMS + _WEB + _DATA + _PROGRAMMING + _ALGORITHMS
