#!/bin/sh
# Installed as bin/hadoop, bin/hdfs, bin/yarn and bin/mapred. Maven Central has Hadoop's jars but
# not its shell scripts, so this maps their subcommands to the same main classes.
set -e

program=$(basename "$0")
HADOOP_HOME=$(dirname "$(dirname "$(readlink -f "$0")")")
: "${HADOOP_CONF_DIR:=$HADOOP_HOME/etc/hadoop}"
export HADOOP_HOME HADOOP_CONF_DIR
if [ -f "$HADOOP_CONF_DIR/hadoop-env.sh" ]; then
    . "$HADOOP_CONF_DIR/hadoop-env.sh"
fi

# The jars come first: the class archive is used only if they are a prefix of the classpath.
classpath="$HADOOP_HOME/share/hadoop/common/lib/*:$HADOOP_HOME/share/hadoop/tools/lib/*"
classpath="$classpath:$HADOOP_CONF_DIR:$HADOOP_HOME/share/hadoop/hdfs"
classpath="$classpath${HADOOP_CLASSPATH:+:$HADOOP_CLASSPATH}"

subcommand=$1
[ $# -eq 0 ] || shift
case "$program $subcommand" in
    *" classpath") echo "$classpath"; exit ;;
    *" version") main=util.VersionInfo ;;
    "hadoop fs" | "hdfs dfs") main=fs.FsShell ;;
    "hadoop jar" | "yarn jar") main=util.RunJar ;;
    "hdfs dfsadmin") main=hdfs.tools.DFSAdmin ;;
    "hdfs namenode") main=hdfs.server.namenode.NameNode ;;
    "hdfs datanode") main=hdfs.server.datanode.DataNode ;;
    "yarn application") main=yarn.client.cli.ApplicationCLI; set -- application "$@" ;;
    "yarn node") main=yarn.client.cli.NodeCLI ;;
    "yarn logs") main=yarn.client.cli.LogsCLI ;;
    "yarn resourcemanager") main=yarn.server.resourcemanager.ResourceManager ;;
    "yarn nodemanager") main=yarn.server.nodemanager.NodeManager ;;
    "mapred job") main=mapred.JobClient ;;
    "mapred historyserver") main=mapreduce.v2.hs.JobHistoryServer ;;
    *)
        echo "$program: unknown subcommand '$subcommand'. Known: hadoop version|classpath|fs|jar," \
            "hdfs dfs|dfsadmin, yarn application|node|logs, mapred job" >&2
        exit 2
        ;;
esac

# The options are split into words on purpose, as in Hadoop's own scripts.
set -f
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" $HADOOP_OPTS $HADOOP_CLIENT_OPTS \
    -cp "$classpath" "org.apache.hadoop.$main" "$@"
