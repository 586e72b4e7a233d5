/* Detection on machines that are staged as files. */
#include "core/text.h"
#include "core/topology.h"
#include "tests/support/program.h"

static void stage_cpu(int cpu, const char *file, const char *format, int value)
{
    tp_label path, text;
    TP_TEXT_SET(path.text, "sys/devices/system/cpu/cpu%d/%s", cpu, file);
    TP_TEXT_SET(text.text, format, value);
    tp_test_write(path.text, text.text);
}

/* Two nodes of two cores, each node with its own L3; CPUs 4 to 7 are the SMT siblings. */
static tp_machine two_sockets(const int *allowed, int count)
{
    for (int cpu = 0; cpu < 8; cpu++) {
        stage_cpu(cpu, "topology/thread_siblings_list", "%d,9\n", cpu % 4);
        stage_cpu(cpu, cpu % 4 < 2 ? "node0/x" : "node1/x", "%d", 0);
        stage_cpu(cpu, "cache/index3/shared_cpu_list", "%d-9\n", cpu % 4 / 2 * 2);
    }
    tp_machine machine = {0};
    tp_topology_read_cpus(".", allowed, count, &machine);
    return machine;
}

static const int all[] = {0, 1, 2, 3, 4, 5, 6, 7};

TEST(the_default_is_the_physical_cores_of_one_node)
{
    tp_machine machine = two_sockets(all, 8);
    assert_int_equal(machine.default_threads, 2);
    assert_memory_equal(machine.l3_instances, ((int[]){1, 1, 2, 2, 2}), 5 * sizeof(int));
    machine = two_sockets((int[]){2, 4, 6, 7}, 4);
    assert_int_equal(machine.cpu_count, 4);
    assert_int_equal(machine.default_threads, 2);
    assert_memory_equal(machine.cpus, ((int[]){2, 7, 4, 6}), 4 * sizeof(int));
}

TEST(a_version_2_ancestor_sets_the_limits)
{
    tp_test_write("proc/self/cgroup", "0::/jobs/mine\n");
    tp_test_write("proc/meminfo", "MemTotal: 9 kB\nMemAvailable:    4096 kB\n");
    tp_test_write("sys/fs/cgroup/jobs/mine/cpu.max", "max 100000\n");
    tp_test_write("sys/fs/cgroup/jobs/mine/memory.max", "max\n");
    assert_int_equal(two_sockets(all, 8).default_threads, 2);
    assert_int_equal(tp_topology_available_bytes("."), 4096 * 1024);
    tp_test_write("sys/fs/cgroup/jobs/cpu.max", "150000 100000\n");
    tp_test_write("sys/fs/cgroup/jobs/memory.max", "1000000\n");
    assert_int_equal(two_sockets(all, 8).default_threads, 1);
    assert_int_equal(tp_topology_available_bytes("."), 1000000);
}

TEST(a_version_1_quota_is_found_by_its_controller)
{
    tp_test_write("proc/self/cgroup", "3:cpuset:/tight\n2:cpuacct,cpu:/loose\n");
    tp_test_write("sys/fs/cgroup/cpu/tight/cpu.cfs_quota_us", "20000\n");
    tp_test_write("sys/fs/cgroup/cpu/tight/cpu.cfs_period_us", "100000\n");
    assert_int_equal(two_sockets(all, 8).default_threads, 2);
    tp_test_write("proc/self/cgroup", "2:cpuacct,cpu:/tight\n");
    assert_int_equal(two_sockets(all, 8).default_threads, 1);
}

TEST(an_arm_processor_is_read_from_sysfs)
{
    static const char *const types[] = {"Data", "Instruction", "Unified"};
    for (int index = 0; index < 3; index++) {
        tp_label file;
        TP_TEXT_SET(file.text, "cache/index%d/level", index);
        stage_cpu(0, file.text, "%d\n", index / 2 + 1);
        TP_TEXT_SET(file.text, "cache/index%d/size", index);
        stage_cpu(0, file.text, "%dK\n", 64 << index);
        TP_TEXT_SET(file.text, "cache/index%d/type", index);
        stage_cpu(0, file.text, types[index], 0);
    }
    stage_cpu(0, "regs/identification/midr_el1", "0x%016x\n", 0x481fd010);
    tp_machine machine = {.cache_bytes = {-1, -1, -1}};
    tp_topology_read_processor(".", &machine);
    assert_string_equal(machine.model, "implementer 0x48 part 0xd01");
    assert_memory_equal(machine.cache_bytes, ((int64_t[]){64 << 10, 256 << 10, -1}), 24);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(the_default_is_the_physical_cores_of_one_node),
        FOLDER_TEST(a_version_2_ancestor_sets_the_limits),
        FOLDER_TEST(a_version_1_quota_is_found_by_its_controller),
        FOLDER_TEST(an_arm_processor_is_read_from_sysfs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
