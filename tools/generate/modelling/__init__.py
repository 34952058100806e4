"""What the generated scenes share: meshes, solids, tiling textures, props and the GLB writer."""
