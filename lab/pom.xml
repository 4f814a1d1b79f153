<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pqtrust</groupId>
    <artifactId>pqtrust</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>pqtrust-lab</artifactId>
  <description>Benchmarks and experiments, on which no service depends</description>

  <properties>
    <program>true</program>
    <start-class>io.pqtrust.lab.Lab</start-class>
    <!-- Tests tagged lab need the optional libraries and Chromium. -->
    <excludedGroups>slow | lab</excludedGroups>
    <jmh.version>1.37</jmh.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- For its two ledgers alone. The service is never started here. -->
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-ledger-adapter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- To compile the lab's chaincode. It runs with the production chaincode's copy. -->
    <dependency>
      <groupId>org.hyperledger.fabric-chaincode-java</groupId>
      <artifactId>fabric-chaincode-shim</artifactId>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
      <version>3.6.1</version>
    </dependency>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-crypto-native</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>lab</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The last releases with the papers' older algorithms. They are copied, never depended on: see docs/guides/lab.md. -->
    <profile>
      <id>historical</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <id>historical-libraries</id>
                <phase>generate-resources</phase>
                <goals>
                  <goal>copy</goal>
                </goals>
                <configuration>
                  <outputDirectory>${project.build.directory}/optional</outputDirectory>
                  <artifactItems>
                    <artifactItem>
                      <groupId>org.bouncycastle</groupId>
                      <artifactId>bcprov-jdk18on</artifactId>
                      <version>1.73</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>org.bouncycastle</groupId>
                      <artifactId>bcprov-jdk18on</artifactId>
                      <version>1.76</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>org.bouncycastle</groupId>
                      <artifactId>bcprov-jdk18on</artifactId>
                      <version>1.81.1</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>org.bouncycastle</groupId>
                      <artifactId>bcprov-jdk18on</artifactId>
                      <version>1.85.2</version>
                    </artifactItem>
                  </artifactItems>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Also runs the tests tagged lab. Run fetch-libraries first. -->
    <profile>
      <id>lab</id>
      <properties>
        <excludedGroups>slow | fabric</excludedGroups>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Also runs the test on Fabric. Needs its programs in FABRIC_BIN or on PATH. -->
    <profile>
      <id>fabric</id>
      <dependencies>
        <!-- Only so that it is built first: a Fabric without a Gateway needs its jar. -->
        <dependency>
          <groupId>io.pqtrust</groupId>
          <artifactId>pqtrust-gateway-bridge</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <groups>fabric</groups>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>

    <profile>
      <id>slow</id>
      <properties>
        <excludedGroups>lab</excludedGroups>
      </properties>
    </profile>
  </profiles>
</project>
