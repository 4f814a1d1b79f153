package io.pqtrust.kit.database;

import com.zaxxer.hikari.HikariDataSource;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Has PostgreSQL plan each statement once, in a service that imports this. It would plan one that takes an array afresh each time,
 * which costs more than running it. A plan that is kept must use its index even if the table was small when it was made.
 */
public final class PlannerSettings implements BeanPostProcessor {
    private static final String SETTINGS = """
            ; SELECT set_config('plan_cache_mode', 'force_generic_plan', false),
                set_config('enable_seqscan', 'off', false), set_config('jit', 'off', false)""";

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof HikariDataSource pool) {
            pool.setConnectionInitSql(pool.getConnectionInitSql() + SETTINGS);
        }
        return bean;
    }
}
