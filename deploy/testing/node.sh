#!/bin/sh
# Boots a node of the test cluster: node.sh NAME ROOT HIDDEN...
# It runs as process 1 of new namespaces, and leaves them with nothing but the system's programs,
# Java, Hadoop and ROOT, which is the node's disk.
set -eu
[ $$ = 1 ] || { echo "node.sh needs namespaces of its own" >&2; exit 1; }
name=$1 root=$2
shift 2

show() {
    if [ -d "$1" ]; then
        mkdir -p "$root$2"
    else
        mkdir -p "$(dirname "$root$2")"
        touch "$root$2"
    fi
    mount --rbind "$1" "$root$2"
}

mount --bind "$root" "$root"
# The class archive names the jars by these paths. The programs are elsewhere than the worker's.
for path in /usr /bin /sbin /lib /lib64 /etc /dev /sys "$JAVA_HOME" \
    "$HADOOP_HOME/share" "$HADOOP_HOME/classes.jsa"; do
    [ ! -e "$path" ] || show "$path" "$path"
done
show "$HADOOP_HOME" /opt/node-hadoop
mount --bind "$root$HADOOP_CONF_DIR/hosts" "$root/etc/hosts"
for path; do
    for system in /usr /bin /lib /lib64; do
        case $path in "$system"/*)
            if [ -d "$root$path" ]; then
                mount -t tmpfs hidden "$root$path"
            elif [ -e "$root$path" ]; then
                mount --bind /dev/null "$root$path"
            fi
        esac
    done
done

mkdir -p "$root/proc" "$root/tmp" "$root/outside"
mount -t proc proc "$root/proc"
cd "$root"
pivot_root . outside
cd /
umount --lazy /outside
hostname "$name"

export HADOOP_HOME=/opt/node-hadoop
"$HADOOP_HOME/bin/hdfs" datanode &
"$HADOOP_HOME/bin/yarn" nodemanager &
wait
