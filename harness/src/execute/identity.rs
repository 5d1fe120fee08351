//! A backend in; its adapters out, each with an id and the versions of all that lies beneath wgpu.
//!
//! An id never depends on the order in which the system lists adapters.

use std::cmp::Reverse;
use std::process::Command;

use wgpu::{Adapter, AdapterInfo, Dx12Compiler, InstanceDescriptor};

use crate::results::AdapterIdentity;

const VENDORS: [(u32, &str); 11] = [
    (0x1002, "AMD"),
    (0x1010, "Imagination"),
    (0x106b, "Apple"),
    (0x10de, "NVIDIA"),
    (0x13b5, "Arm"),
    (0x1414, "Microsoft"),
    (0x14e4, "Broadcom"),
    (0x1ae0, "Google"),
    (0x5143, "Qualcomm"),
    (0x8086, "Intel"),
    (0x10005, "Mesa"),
];

pub(super) fn enumerate(
    backend: &str,
    mut descriptor: InstanceDescriptor,
) -> Vec<(AdapterIdentity, Adapter)> {
    let mut compilers = vec![descriptor.backend_options.dx12.shader_compiler.clone()];
    // wgpu does not say which compiler it fell back on, so its choice is made here.
    if backend == "dx12" && matches!(compilers[0], Dx12Compiler::Auto) {
        compilers = vec![Dx12Compiler::default_dynamic_dxc(), Dx12Compiler::Fxc];
    }
    for compiler in compilers {
        descriptor.backend_options.dx12.shader_compiler = compiler.clone();
        let instance = wgpu::Instance::new(InstanceDescriptor {
            backend_options: descriptor.backend_options.clone(),
            display: None,
            ..descriptor
        });
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        let describe = |adapter: Adapter| {
            let mut info = adapter.get_info();
            match backend {
                "dx12" => add_shader_compiler(&mut info, &compiler),
                "metal" => add_system(&mut info, &system_version()),
                _ => {}
            }
            (info, adapter)
        };
        if !adapters.is_empty() {
            return identities(backend, adapters.into_iter().map(describe).collect());
        }
    }
    Vec::new()
}

/// Among adapters of one name, the newest driver has the plain id and the others are numbered from
/// 2. Cards with one driver go by their slots.
fn identities<T>(backend: &str, mut found: Vec<(AdapterInfo, T)>) -> Vec<(AdapterIdentity, T)> {
    found.sort_by_cached_key(|(info, _)| {
        let version = info.driver_info.split(|c: char| !c.is_ascii_digit());
        let version: Vec<u64> = version.filter_map(|number| number.parse().ok()).collect();
        // A real GPU comes first, since it is the one that a command picks by default.
        let is_software = info.device_type == wgpu::DeviceType::Cpu;
        let is_integrated = info.device_type == wgpu::DeviceType::IntegratedGpu;
        let kind = (
            is_software,
            is_integrated,
            slug(&info.name),
            info.driver.clone(),
        );
        (
            kind,
            Reverse(version),
            info.device_pci_bus_id.clone(),
            info.name.clone(),
        )
    });
    let mut named: Vec<(AdapterIdentity, T)> = Vec::new();
    for (info, adapter) in found {
        let mut identity = identity(backend, info);
        let plain = identity.id.clone();
        for number in 2.. {
            if named.iter().all(|(other, _)| other.id != identity.id) {
                break;
            }
            identity.id = format!("{plain}-{number}");
        }
        named.push((identity, adapter));
    }
    named
}

fn identity(backend: &str, info: AdapterInfo) -> AdapterIdentity {
    let vendor = VENDORS.iter().find(|(id, _)| *id == info.vendor);
    AdapterIdentity {
        id: format!("{backend}-{}", slug(&info.name)),
        backend: backend.to_owned(),
        vendor: vendor.map_or(format!("{:#06x}", info.vendor), |(_, name)| (*name).into()),
        vendor_id: info.vendor,
        device: info.name,
        device_id: info.device,
        driver: info.driver,
        driver_version: info.driver_info,
    }
}

/// On DX12, naga's HLSL goes through one of two compilers before the driver sees it.
fn add_shader_compiler(info: &mut AdapterInfo, compiler: &Dx12Compiler) {
    let name = match compiler {
        Dx12Compiler::Fxc => "FXC",
        _ => "DXC",
    };
    info.driver_info = format!("{} with {name}", info.driver_info)
        .trim()
        .to_owned();
}

/// Metal's drivers are part of the system, and wgpu gives only the device's name.
fn add_system(info: &mut AdapterInfo, version: &str) {
    let vendor = VENDORS.iter().find(|(_, name)| info.name.starts_with(name));
    info.vendor = vendor.map_or(info.vendor, |(id, _)| *id);
    (info.driver, info.driver_info) = ("macOS".into(), version.into());
}

/// Such as `15.1 (24B83)`.
fn system_version() -> String {
    let [version, build] = ["-productVersion", "-buildVersion"].map(|flag| {
        let output = Command::new("/usr/bin/sw_vers").arg(flag).output();
        let text = output.map(|output| output.stdout).unwrap_or_default();
        String::from_utf8_lossy(&text).trim().to_owned()
    });
    format!("{version} ({build})")
}

/// A device's name without what it has in brackets, which is where versions are.
pub(super) fn slug(name: &str) -> String {
    let mut depth = 0;
    let outside = name.chars().map(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        let is_kept = depth <= 0 && character.is_ascii_alphanumeric();
        if is_kept {
            character.to_ascii_lowercase()
        } else {
            ' '
        }
    });
    let outside: String = outside.collect();
    outside.split_whitespace().collect::<Vec<_>>().join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn info(name: &str, version: &str, slot: &str) -> AdapterInfo {
        let mut info = AdapterInfo::new(wgpu::DeviceType::Other, wgpu::Backend::Vulkan);
        (info.name, info.driver_info) = (name.into(), version.into());
        info.device_pci_bus_id = slot.into();
        info
    }

    #[test]
    fn an_id_has_no_version() {
        assert_eq!(slug("llvmpipe (LLVM 15.0.6, 256 bits)"), "llvmpipe");
        assert_eq!(slug("Intel(R) Arc(tm) A770 (DG2 (G10))"), "intel-arc-a770");
    }

    #[test]
    fn ids_do_not_depend_on_the_order_of_listing() {
        let mut found = vec![
            (info("Card", "1", "0000:01:00.0"), "vulkan-card"),
            (info("Card", "1", "0000:02:00.0"), "vulkan-card-2"),
            (
                info("llvmpipe (LLVM 23)", "Mesa 26.2.3", ""),
                "vulkan-llvmpipe",
            ),
            (
                info("llvmpipe (LLVM 15)", "Mesa 9.3.6", ""),
                "vulkan-llvmpipe-2",
            ),
        ];
        for _ in 0..2 {
            for (identity, id) in identities("vulkan", found.clone()) {
                assert_eq!(identity.id, id);
            }
            found.reverse();
        }
    }

    #[test]
    fn what_wgpu_leaves_out_is_recorded() {
        let mut metal = info("Apple M2", "", "");
        add_system(&mut metal, "15.1 (24B83)");
        let metal = identity("metal", metal);
        assert_eq!(
            [metal.vendor, metal.driver_version],
            ["Apple", "15.1 (24B83)"]
        );
        let mut dx12 = info("Card", "", "");
        add_shader_compiler(&mut dx12, &Dx12Compiler::Fxc);
        assert_eq!(dx12.driver_info, "with FXC");
    }
}
