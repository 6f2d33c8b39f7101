/* The telemetry ABI of ADL 18.1 on x86-64 Windows, declared by the bindsmith project from measurements. */
#ifndef BINDSMITH_ADL_H
#define BINDSMITH_ADL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef _WIN32
#define __stdcall
#endif

#define ADL_TRUE 1
#define ADL_FALSE 0
#define ADL_MAX_PATH 256
#define ADL_OK_WAIT 4
#define ADL_OK_RESTART 3
#define ADL_OK_MODE_CHANGE 2
#define ADL_OK_WARNING 1
#define ADL_OK 0
#define ADL_ERR (-1)
#define ADL_ERR_NOT_INIT (-2)
#define ADL_ERR_INVALID_PARAM (-3)
#define ADL_ERR_INVALID_PARAM_SIZE (-4)
#define ADL_ERR_INVALID_ADL_IDX (-5)
#define ADL_ERR_INVALID_CONTROLLER_IDX (-6)
#define ADL_ERR_INVALID_DIPLAY_IDX (-7)
#define ADL_ERR_NOT_SUPPORTED (-8)
#define ADL_ERR_NULL_POINTER (-9)
#define ADL_ERR_DISABLED_ADAPTER (-10)
#define ADL_ERR_INVALID_CALLBACK (-11)
#define ADL_ERR_RESOURCE_CONFLICT (-12)
#define ADL_ERR_SET_INCOMPLETE (-20)
#define ADL_ERR_NO_XDISPLAY (-21)
#define ADL_ERR_CALL_TO_INCOMPATIABLE_DRIVER (-22)
#define ADL_ERR_NO_ADMINISTRATOR_PRIVILEGES (-23)
#define ADL_ERR_FEATURESYNC_NOT_STARTED (-24)
#define ADL_ERR_INVALID_POWER_STATE (-25)
#define ADL_ERR_SERVER_BUSY (-26)
#define ADL_ERR_GPU_IN_USE (-27)
#define ADL_ERR_RPC (-28)
#define ADL_PMLOG_MAX_SENSORS 256

typedef enum {
    ADL_THREADING_UNLOCKED = 0,
    ADL_THREADING_LOCKED = 1,
} ADLThreadingModel;

typedef enum {
    ADL_SENSOR_MAXTYPES = 0,
    ADL_PMLOG_CLK_GFXCLK = 1,
    ADL_PMLOG_CLK_MEMCLK = 2,
    ADL_PMLOG_CLK_SOCCLK = 3,
    ADL_PMLOG_CLK_UVDCLK1 = 4,
    ADL_PMLOG_CLK_UVDCLK2 = 5,
    ADL_PMLOG_CLK_VCECLK = 6,
    ADL_PMLOG_CLK_VCNCLK = 7,
    ADL_PMLOG_TEMPERATURE_EDGE = 8,
    ADL_PMLOG_TEMPERATURE_MEM = 9,
    ADL_PMLOG_TEMPERATURE_VRVDDC = 10,
    ADL_PMLOG_TEMPERATURE_VRMVDD = 11,
    ADL_PMLOG_TEMPERATURE_LIQUID = 12,
    ADL_PMLOG_TEMPERATURE_PLX = 13,
    ADL_PMLOG_FAN_RPM = 14,
    ADL_PMLOG_FAN_PERCENTAGE = 15,
    ADL_PMLOG_SOC_VOLTAGE = 16,
    ADL_PMLOG_SOC_POWER = 17,
    ADL_PMLOG_SOC_CURRENT = 18,
    ADL_PMLOG_INFO_ACTIVITY_GFX = 19,
    ADL_PMLOG_INFO_ACTIVITY_MEM = 20,
    ADL_PMLOG_GFX_VOLTAGE = 21,
    ADL_PMLOG_MEM_VOLTAGE = 22,
    ADL_PMLOG_ASIC_POWER = 23,
    ADL_PMLOG_TEMPERATURE_VRSOC = 24,
    ADL_PMLOG_TEMPERATURE_VRMVDD0 = 25,
    ADL_PMLOG_TEMPERATURE_VRMVDD1 = 26,
    ADL_PMLOG_TEMPERATURE_HOTSPOT = 27,
    ADL_PMLOG_TEMPERATURE_GFX = 28,
    ADL_PMLOG_TEMPERATURE_SOC = 29,
    ADL_PMLOG_GFX_POWER = 30,
    ADL_PMLOG_GFX_CURRENT = 31,
    ADL_PMLOG_TEMPERATURE_CPU = 32,
    ADL_PMLOG_CPU_POWER = 33,
    ADL_PMLOG_CLK_CPUCLK = 34,
    ADL_PMLOG_THROTTLER_STATUS = 35,
    ADL_PMLOG_CLK_VCN1CLK1 = 36,
    ADL_PMLOG_CLK_VCN1CLK2 = 37,
    ADL_PMLOG_SMART_POWERSHIFT_CPU = 38,
    ADL_PMLOG_SMART_POWERSHIFT_DGPU = 39,
    ADL_PMLOG_BUS_SPEED = 40,
    ADL_PMLOG_BUS_LANES = 41,
    ADL_PMLOG_TEMPERATURE_LIQUID0 = 42,
    ADL_PMLOG_TEMPERATURE_LIQUID1 = 43,
    ADL_PMLOG_CLK_FCLK = 44,
    ADL_PMLOG_THROTTLER_STATUS_CPU = 45,
    ADL_PMLOG_SSPAIRED_ASICPOWER = 46,
    ADL_PMLOG_SSTOTAL_POWERLIMIT = 47,
    ADL_PMLOG_SSAPU_POWERLIMIT = 48,
    ADL_PMLOG_SSDGPU_POWERLIMIT = 49,
    ADL_PMLOG_TEMPERATURE_HOTSPOT_GCD = 50,
    ADL_PMLOG_TEMPERATURE_HOTSPOT_MCD = 51,
    ADL_PMLOG_THROTTLE_PERCENTAGE_TEMP_GFX = 52,
    ADL_PMLOG_THROTTLE_PERCENTAGE_TEMP_MEM = 53,
    ADL_PMLOG_THROTTLE_PERCENTAGE_TEMP_VR = 54,
    ADL_PMLOG_THROTTLE_PERCENTAGE_POWER = 55,
    ADL_PMLOG_THROTTLE_PERCENTAGE_TDC = 56,
    ADL_PMLOG_THROTTLE_PERCENTAGE_VMAX = 57,
    ADL_PMLOG_BUS_CURR_MAX_SPEED = 58,
    ADL_PMLOG_RESERVED_1 = 59,
    ADL_PMLOG_RESERVED_2 = 60,
    ADL_PMLOG_RESERVED_3 = 61,
    ADL_PMLOG_RESERVED_4 = 62,
    ADL_PMLOG_RESERVED_5 = 63,
    ADL_PMLOG_RESERVED_6 = 64,
    ADL_PMLOG_RESERVED_7 = 65,
    ADL_PMLOG_RESERVED_8 = 66,
    ADL_PMLOG_RESERVED_9 = 67,
    ADL_PMLOG_RESERVED_10 = 68,
    ADL_PMLOG_RESERVED_11 = 69,
    ADL_PMLOG_RESERVED_12 = 70,
    ADL_PMLOG_CLK_NPUCLK = 71,
    ADL_PMLOG_NPU_BUSY_AVG = 72,
    ADL_PMLOG_BOARD_POWER = 73,
    ADL_PMLOG_TEMPERATURE_INTAKE = 74,
    ADL_PMLOG_MAX_SENSORS_REAL = 75,
} ADL_PMLOG_SENSORS;

typedef unsigned int ADL_D3DKMT_HANDLE;

typedef struct AdapterInfo {
    int iSize;
    int iAdapterIndex;
    char strUDID[256];
    int iBusNumber;
    int iDeviceNumber;
    int iFunctionNumber;
    int iVendorID;
    char strAdapterName[256];
    char strDisplayName[256];
    int iPresent;
    int iExist;
    char strDriverPath[256];
    char strDriverPathExt[256];
    char strPNPString[256];
    int iOSDisplayIndex;
} AdapterInfo;

typedef struct AdapterInfo *LPAdapterInfo;

typedef struct {
    long long iMemorySize;
    char strMemoryType[256];
    long long iMemoryBandwidth;
    long long iHyperMemorySize;
    long long iInvisibleMemorySize;
    long long iVisibleMemorySize;
} ADLMemoryInfo2;

typedef struct {
    long long iMemorySize;
    char strMemoryType[256];
    long long iMemoryBandwidth;
    long long iHyperMemorySize;
    long long iInvisibleMemorySize;
    long long iVisibleMemorySize;
    long long iVramVendorRevId;
    long long iMemoryBandwidthX2;
    long long iMemoryBitRateX2;
} ADLMemoryInfoX4;

typedef struct {
    long long iMemorySize;
    char strMemoryType[256];
    long long iMemoryBandwidth;
} ADLMemoryInfo;

typedef struct {
    char strDriverVer[256];
    char strCatalystVersion[256];
    char strCatalystWebLink[256];
} ADLVersionsInfo;

typedef struct {
    char strDriverVer[256];
    char strCatalystVersion[256];
    char strCrimsonVersion[256];
    char strCatalystWebLink[256];
} ADLVersionsInfoX2;

typedef void *ADL_CONTEXT_HANDLE;

typedef struct {
    int supported;
    int value;
} ADLSingleSensorData;

typedef struct {
    int size;
    ADLSingleSensorData sensors[256];
} ADLPMLogDataOutput;

typedef void *(__stdcall *ADL_MAIN_MALLOC_CALLBACK)(int);

int ADL2_Main_Control_Create(
    ADL_MAIN_MALLOC_CALLBACK callback, int iEnumConnectedAdapters, ADL_CONTEXT_HANDLE *context);
int ADL2_Main_ControlX2_Create(
    ADL_MAIN_MALLOC_CALLBACK callback,
    int iEnumConnectedAdapters,
    ADL_CONTEXT_HANDLE *context,
    ADLThreadingModel threadingModel);
int ADL2_Main_Control_Refresh(ADL_CONTEXT_HANDLE context);
int ADL2_Main_Control_Destroy(ADL_CONTEXT_HANDLE context);
int ADL2_Adapter_NumberOfAdapters_Get(ADL_CONTEXT_HANDLE context, int *lpNumAdapters);
int ADL2_Adapter_AdapterInfo_Get(ADL_CONTEXT_HANDLE context, LPAdapterInfo lpInfo, int iInputSize);
int ADL2_Adapter_Active_Get(ADL_CONTEXT_HANDLE context, int iAdapterIndex, int *lpStatus);
int ADL2_Adapter_ID_Get(ADL_CONTEXT_HANDLE context, int iAdapterIndex, int *lpAdapterID);
int ADL2_Adapter_MemoryInfo_Get(
    ADL_CONTEXT_HANDLE context, int iAdapterIndex, ADLMemoryInfo *lpMemoryInfo);
int ADL2_Adapter_MemoryInfo2_Get(
    ADL_CONTEXT_HANDLE context, int iAdapterIndex, ADLMemoryInfo2 *lpMemoryInfo2);
int ADL2_Adapter_MemoryInfoX4_Get(
    ADL_CONTEXT_HANDLE context, int iAdapterIndex, ADLMemoryInfoX4 *lpMemoryInfoX4);
int ADL2_Adapter_VRAMUsage_Get(ADL_CONTEXT_HANDLE context, int iAdapterIndex, int *iVRAMUsageInMB);
int ADL2_Adapter_DedicatedVRAMUsage_Get(
    ADL_CONTEXT_HANDLE context, int iAdapterIndex, int *iVRAMUsageInMB);
int ADL2_Graphics_Versions_Get(ADL_CONTEXT_HANDLE context, ADLVersionsInfo *lpVersionsInfo);
int ADL2_Graphics_VersionsX2_Get(ADL_CONTEXT_HANDLE context, ADLVersionsInfoX2 *lpVersionsInfo);
int ADL2_Graphics_VersionsX3_Get(
    ADL_CONTEXT_HANDLE context, int iAdapterIndex, ADLVersionsInfoX2 *lpVersionsInfo);
int ADL2_Overdrive_Caps(
    ADL_CONTEXT_HANDLE context, int iAdapterIndex, int *iSupported, int *iEnabled, int *iVersion);
int ADL2_New_QueryPMLogData_Get(
    ADL_CONTEXT_HANDLE context, int iAdapterIndex, ADLPMLogDataOutput *lpDataOutput);
int ADL2_Overdrive8_PMLog_ShareMemory_Support(
    ADL_CONTEXT_HANDLE context, int iAdapterIndex, int *lpSupported, int option);
int ADL2_Device_PMLog_Device_Create(
    ADL_CONTEXT_HANDLE context, int iAdapterIndex, ADL_D3DKMT_HANDLE *pDevice);
int ADL2_Overdrive8_PMLogSenorType_Support_Get(
    ADL_CONTEXT_HANDLE context,
    int iAdapterIndex,
    int *lpNumOfSupportedSensorType,
    int **lppSenroTypesList);
int ADL2_Overdrive8_PMLog_ShareMemory_Start(
    ADL_CONTEXT_HANDLE context,
    int iAdapterIndex,
    int iSampleRate,
    int iNumofPMLogSendorList,
    int *lpPMLogSendorList,
    ADL_D3DKMT_HANDLE *lpHDevice,
    void **lppSharedMemory,
    int iOption);
int ADL2_Overdrive8_PMLog_ShareMemory_Read(
    ADL_CONTEXT_HANDLE context,
    int iAdapterIndex,
    int iNumSensor,
    int *lpSensorList,
    void **lppSharedMemory,
    ADLPMLogDataOutput *lpDataOutput);
int ADL2_Overdrive8_PMLog_ShareMemory_Stop(
    ADL_CONTEXT_HANDLE context, int iAdapterIndex, ADL_D3DKMT_HANDLE *lpHDevice);
int ADL2_Device_PMLog_Device_Destroy(ADL_CONTEXT_HANDLE context, ADL_D3DKMT_HANDLE hDevice);

#ifdef __cplusplus
}
#endif

#endif
